"""The private cluster's continuous backup, and restoring it."""
