"""The content that designers write: its schema, and the code that reads, changes, checks and writes it."""
