"""Proof: verifying, exporting, importing and rebuilding the log."""
