"""What edits do to a game, measured on a list of variants that each have a baseline.

`comparisons.py` holds the study itself. `compare` (call.py) and `sweep` (sweep.py) are presets of it, which differ in
how they list the variants and in what they report about each.
"""
