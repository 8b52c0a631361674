"""The queries behind the API's reads and reports."""
