"""Proposing ways through a curse: other orders of its goals, other endings, optional errands, and other paths.

Nothing here plays a game. The proposals are cheap and varied, and `runner/way_search.py` plays them to find the best.

A way is a plan for getting through a curse: which actions the party aims for, in what order and by which paths. An
errand is an optional action that is added to the plan because it may help, such as opening a shortcut.
"""
