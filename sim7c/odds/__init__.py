"""Exact odds of a draw, in numpy."""
