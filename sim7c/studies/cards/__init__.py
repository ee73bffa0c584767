"""What each card is worth, and whether its cost is fair: `cards` and `prices`."""
