"""Serving reads in a child process, so that they use a spare core and hold up no write.

The worker keeps the connection, checks the key, takes the quotas and writes the log. The child runs
the same application. This only saves time: while there is no child, the worker serves every read.
"""
