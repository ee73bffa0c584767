"""The calls for working on a scenario's files without playing: check, catalogue, new, export, apply and schema."""
