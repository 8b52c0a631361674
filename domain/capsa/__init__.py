"""Capsa Susun: cards, hands, scoring and corrections."""
