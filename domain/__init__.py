"""The rules and the money. No I/O, clock, randomness or logging."""
