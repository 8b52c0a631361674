"""Finance's own files: opening balances, and the statements of banks and e-wallets."""
