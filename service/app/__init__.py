"""The use cases: writing, reading, and who may do which."""
