"""Statements, the journal and reports as CSV and xlsx files."""
