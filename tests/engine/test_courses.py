"""Planners take much memory, so only those of the latest versions of the content are kept."""

import gc
import weakref

import sim7c
from sim7c.engine.courses import planner_for
from sim7c.engine.games import Cell
from tests.support.command import LEDGE


def test_the_planner_of_content_that_is_no_longer_played_is_freed():
    cells = [Cell(sim7c.load(LEDGE, overrides=[f"rules.revivals={n}"]), 1, "normal", "steady") for n in range(5)]
    planners = [weakref.ref(planner_for(cell.built, cell.weights, frozenset())) for cell in cells]
    gc.collect()
    assert planners[0]() is None
    assert planners[-1]() is planner_for(cells[-1].built, cells[-1].weights, frozenset())
