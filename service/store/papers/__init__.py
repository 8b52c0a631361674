"""What is kept outside the log: display names, and finance's working papers."""
