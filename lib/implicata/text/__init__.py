"""Files to documents to one token table."""
