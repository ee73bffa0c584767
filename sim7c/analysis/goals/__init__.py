"""Measuring a version of a game against goals, for `tune` and `verify`."""
