"""The private PostgreSQL cluster, for a ledger with no database URL."""
