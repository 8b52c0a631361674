"""Accounts, postings, fees, shares and transfers: what holds for any game."""
