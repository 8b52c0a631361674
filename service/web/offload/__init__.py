"""Serving reads in a child process, so that they use a spare core and hold up no write.

The worker keeps the connection, checks the key, counts the request and writes the log. The child
runs the same application. This only saves time: with no child, the worker serves every read.
"""
