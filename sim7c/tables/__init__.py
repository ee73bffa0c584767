"""Converts a scenario into the fixed-size records and the effect bytecode that the rules kernel reads."""
