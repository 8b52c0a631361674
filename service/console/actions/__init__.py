"""What people do to the ledger: a file for each action, on the steps in `flow.py`."""
