"""All the SQL, and the private PostgreSQL cluster."""
