"""The decisions, in the compiled subset of Python, and the plans that they read."""
