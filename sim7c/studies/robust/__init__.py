"""The `robust` study: which conclusions hold whatever the true values are of the numbers that had to be guessed."""
