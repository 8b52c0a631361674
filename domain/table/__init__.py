"""Seats, stacks, the pot, settling and the kick: written once, for every game."""
