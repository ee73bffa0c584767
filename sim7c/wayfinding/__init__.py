"""Proposing ways through a curse: other orders of its goals, other endings, optional errands, and other paths.

Nothing here plays a game. The proposals are cheap and varied, and `runner/way_search.py` plays them to find the best.
"""
