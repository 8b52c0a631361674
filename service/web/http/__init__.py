"""HTTP/1.1 connections. httptools parses them, and uvicorn listens and supervises.

uvicorn's own protocol has no limits on a connection's time and memory, and costs more than a move.
"""
