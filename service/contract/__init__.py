"""What callers send and get: wire types and error codes. It needs msgspec alone."""
