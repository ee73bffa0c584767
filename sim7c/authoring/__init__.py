"""The public functions for working on a scenario's files without playing any games.

They are `check`, `catalogue`, `new`, `export`, `apply` and `schema`.
"""
