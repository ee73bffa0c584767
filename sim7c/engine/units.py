"""The unit of a game's score. It has a module of its own, so that reading scores does not load the engine."""

SURE = 1 << 14
"""The score of a certain win. Scores are whole numbers, so that their sums do not depend on the order of adding."""
