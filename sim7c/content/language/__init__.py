"""The schema of a scenario, and the language of its effects."""
