"""What edits do to a game, measured on a list of variants that each have a baseline.

`compare` (call.py) and `sweep` (sweep.py) each build a list of `Comparison` values. `compare` plays until the
differences are precise, and reports them in full. `sweep` plays until each variant's own value is precise.
"""
