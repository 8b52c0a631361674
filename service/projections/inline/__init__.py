"""The projections that are written with each commit."""
