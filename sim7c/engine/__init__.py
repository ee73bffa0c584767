"""Plays whole games by connecting the rules kernel to an agent, and describes games in progress."""
