"""What edits do to a game, measured by comparing each edited version with a baseline version.

`compare` (call.py) and `sweep` (sweep.py) each build a list of `Comparison` values. `compare` plays until the
differences are precise, and reports them in full. `sweep` plays until each version's own value is precise.
"""
