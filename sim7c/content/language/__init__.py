"""The schema of a scenario file, and the parsers for the phrases that describe effects and goals."""
