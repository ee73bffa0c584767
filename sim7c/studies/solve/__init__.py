"""The best possible win rate of a small scenario: `solve`."""
