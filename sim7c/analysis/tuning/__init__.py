"""Finding the fewest and smallest edits that meet some goals."""
