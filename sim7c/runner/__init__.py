"""Blocks of games on threads, when to stop, and saved results."""
