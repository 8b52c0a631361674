"""What people do to the ledger, on the steps in `flow.py`."""
