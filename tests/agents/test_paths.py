"""The shortest paths that an agent finds during play, against a plain search of the whole map."""

import random

import numpy as np
import pytest

from sim7c.agents import paths
from sim7c.agents.plan import DISTANCE_UNITS
from sim7c.engine.games import Cell
from sim7c.engine.workspaces import new_agent, new_game
from tests.support.curses import generated_curse


@pytest.mark.parametrize("cached_targets", [3, 1000])
def test_a_search_that_widens_finds_the_shortest_paths_whatever_the_cache_holds(cached_targets, monkeypatch):
    cell = Cell(generated_curse(100), 1, "normal", "steady")
    game, agent, sites = new_game(cell.built.tables), new_agent(cell.plan), cell.built.tables.site_count
    monkeypatch.setattr(paths, "PATH_SLOTS", cached_targets * sites)
    shortest = np.where(np.eye(sites), 0, np.inf)
    for edge in cell.plan.edges[1:]:
        shortest[edge.origin, edge.to] = min(shortest[edge.origin, edge.to], edge.length)
    for middle in range(sites):
        shortest = np.minimum(shortest, shortest[:, [middle]] + shortest[[middle]])
    joined = [(site, target) for site, target in np.argwhere(np.isfinite(shortest)).tolist() if site != target]
    pairs = random.Random(1).sample(joined, 300)
    assert max(shortest[pair] for pair in pairs) > 2 * paths._FIRST_RADIUS
    for site, target in pairs:
        assert paths.distance(game, agent, site, target) * DISTANCE_UNITS == shortest[site, target]
        edge = paths.first_edge(game, agent, site, target)
        assert (edge.origin, edge.length + shortest[edge.to, target]) == (site, shortest[site, target])
