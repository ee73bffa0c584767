"""Ways with the same goals share their workspaces, which must not change any game."""

import numpy as np

import sim7c
from sim7c.engine import workspaces
from sim7c.engine.games import Cell
from sim7c.tables.ways import Way
from tests.support.command import CASES


def test_a_way_plays_the_same_games_after_another_way_has_used_its_workspace():
    cell = Cell(sim7c.load(CASES / "ways" / "fork.toml"), 1, "normal", "steady")
    north, south = (cell.on(Way(((terrain, "beacon.pray"),))) for terrain in ("805", "812"))

    workspaces._idle.cache_clear()
    alone = south.play(1, 0, 200)
    workspaces._idle.cache_clear()
    other = north.play(1, 0, 200)
    with north._workspace() as used_before:
        pass
    with south._workspace() as used_next:
        assert used_next is used_before
    afterwards = south.play(1, 0, 200)

    assert not np.array_equal(other.rows, alone.rows)
    assert np.array_equal(afterwards.rows, alone.rows)
    assert all(np.array_equal(afterwards.statistics[name], sums) for name, sums in alone.statistics.items())
