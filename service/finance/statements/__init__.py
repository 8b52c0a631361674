"""Reading a provider's statement, and comparing it with the ledger."""
