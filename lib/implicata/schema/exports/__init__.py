"""The database as files: schema.json, SQLite and Excel."""
