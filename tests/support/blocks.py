"""Blocks of games that no engine has played, for testing the pool and the checkpoint."""

import numpy as np

from sim7c.runner import Tally
from sim7c.runner.blocks import PlayedBlock


def numbered(first, count, sign=1):
    """A block whose row for each game is the game's number, times `sign`."""
    tally = Tally()
    tally.totals["games"][0] = count
    return PlayedBlock(first, tally, sign * np.arange(first, first + count))
