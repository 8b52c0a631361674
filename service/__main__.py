"""`python -m service` is `chan-ledger`."""

from service.cli import main

if __name__ == "__main__":
    main(prog_name="chan-ledger")
