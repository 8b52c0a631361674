"""The web console: pages over the use cases, with no rules of their own."""
