"""Fetching what decisions need: one query for each kind of fact, however many ask for it."""
