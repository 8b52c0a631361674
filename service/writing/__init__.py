"""The write path: prefetch, decide, commit."""
