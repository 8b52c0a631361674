"""Everything around the rules: storage, the API, the console and the command line."""
