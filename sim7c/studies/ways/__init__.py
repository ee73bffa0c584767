"""The study of ways: how the order of the goals, the ending, the branches and the detours change the win rate.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.
"""
