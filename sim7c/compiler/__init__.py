"""Everything that configures or extends numba. It holds no rule of the game."""
