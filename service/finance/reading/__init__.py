"""The one reader of people's tables, whether they come as CSV, xlsx or xls."""
