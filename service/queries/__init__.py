"""Reads. Each takes the database, and none uses the writer's caches."""
