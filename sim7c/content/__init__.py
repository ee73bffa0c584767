"""What a designer writes: the schema, its readers, overrides and checks."""
