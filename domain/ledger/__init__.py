"""Money, whatever the game: accounts, postings, wallets, transfers and controls."""
