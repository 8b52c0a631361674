"""Chắn: cards, hands, cước, calls, faults, the referee, the pot and the round."""
