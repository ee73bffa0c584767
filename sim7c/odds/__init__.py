"""The odds of drawing cards, advice on draws, hunts and crafts, and an exact solver for small scenarios."""
