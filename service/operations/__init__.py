"""What an operator does to a ledger: recovery, rescue and clock correction."""
