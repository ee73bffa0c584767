"""All the code that configures or extends the numba compiler. This package contains no rules of the game."""
