"""Blocks of games on threads or a cluster, when to stop, checkpoints, and saved results."""
