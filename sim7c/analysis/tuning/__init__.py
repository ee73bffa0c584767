"""Finding the fewest and smallest edits that bring win rates to a target."""
