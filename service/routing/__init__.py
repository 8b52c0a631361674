"""Under `--workers`, taking each table's events to the one worker that caches it.

This only saves time. Any worker can serve any table, and does so while the owner is down.
"""
