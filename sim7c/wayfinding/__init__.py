"""Proposing ways through a curse: other orders of its goals, other endings, optional errands, and other paths.

Nothing here plays a game. The proposals are cheap and varied, and `runner/way_search.py` plays them to find the best.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path. An
errand is an optional action that is added to the goals because it may help, such as opening a shortcut.
"""
