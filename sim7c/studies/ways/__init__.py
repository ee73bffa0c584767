"""The study of ways: how the order of the goals, the ending, the branches and the detours change the win rate.

A way is a plan for getting through a curse: which actions the party aims for, in what order and by which paths.
"""
