"""A tiny map with two branches, for tests of the way that a party takes."""

from itertools import groupby

import sim7c
from sim7c.runner.way_choice import finder_for, reference_variant
from sim7c.tables.ways import Way
from sim7c.wayfinding.outlines import Outliner

# Two ways lead from 010 to the gate at 014: east through 011, and north through 012 and 013.
FORK = """
format = 1
include = []
rules = { skill_hand = 0, saving = false }
deck.common = { "*" = 30, curse = 3 }
areas.land.explore = { cost = 1 }
curses.gate = { start = "010" }

[cards]
start = { number = "010", kind = "terrain", area = "land", arrows = { east = "011", north = "012" } }
east = { number = "011", kind = "terrain", area = "land", arrows = { west = "010", north = "014" } }
north = { number = "012", kind = "terrain", area = "land", arrows = { south = "010", north = "013" } }
hill = { number = "013", kind = "terrain", area = "land", arrows = { south = "012", east = "014" } }
gate = { number = "014", kind = "terrain", area = "land", arrows = { south = "011", west = "013" } }
""".replace(" } }\n", " }, actions.move = { cost = 1 } }\n")
OPEN = 'cards.gate.actions.open={ success = ["lift gate"], requires = [%s] }'
# These tolls, at the start and at the gate, leave the party short of cards.
TOLLS = ["cards.start.on_reveal = ['discard 20']", "cards.gate.actions.swim = { cost = 8, mandatory = true }"]
# A rest on the hill then makes the longer, northern branch the better one.
RICH_HILL = [*TOLLS, "cards.hill.actions.rest = { once = true, success = ['recover 12'] }"]


def fork(tmp_path, *changes, requires=""):
    path = tmp_path / "fork.toml"
    path.write_text(FORK + 'key = { number = "020", kind = "quest" }\n', encoding="utf-8")
    over = tmp_path / "over.toml"
    over.write_text("\n".join(['format = 1\ninclude = ["fork.toml"]', OPEN % requires, *changes]), encoding="utf-8")
    return sim7c.load(over)


def sites_entered(scenario, game=0):
    """The terrains to which the party moves in one game, in order."""
    sites = sim7c.replay(scenario, game).summary.site
    return [site for site, _ in groupby(sites)][1:]


def outliner_of(scenario):
    """What makes the ways that the search proposes for a scenario."""
    return Outliner(finder_for(reference_variant(scenario), Way.prescribed(scenario)))
