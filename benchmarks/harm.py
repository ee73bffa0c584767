"""No harm: at break-even, what an agent gains when an option is taken from it, or loses when it is given one.

python -m benchmarks.harm [AGENT] [CURSE ...]

A curse is named as for benchmarks/ways.py. Every change is screened on a few games, and the
three worst of each kind are played again on a new seed. The figures are points of win rate, with half of the interval.
"""

import json
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

import sim7c
from benchmarks.ways import scenario_of
from sim7c.content.readers.sources import shipped_curses
from sim7c.content.scenario import Scenario
from sim7c.engine.games import Cell
from tests.support.directions import at_break_even
from tests.support.playing import played_cell

SCREENED, CONFIRMED = 600, 5000
HELD_OUT = [str(number) for number in range(100, 110, 2)]
Changes = dict[str, list[str]]


def forbidden_cards(cell: Cell) -> Changes:
    """Each Skill card, item and Bonus card that is held in one game of five, without its effect."""
    cards, counts = cell.scenario.content.cards, cell.play(0, 0, 200).statistics["designs"]
    met = {one.id for one, row in zip(cell.names.designs, counts, strict=True) if row["kept"] + row["used"] >= 40}
    return {
        name: [
            f"cards.{name}.{change}"
            for change in ("effects=[]", "actions={}", f"durability={int(card.kind == 'item')}")
        ]
        for name, card in cards.items()
        if name in met and card.kind in ("skill", "item", "bonus") and card.wears and "eat" not in card.actions
    }


def _without(arrows: dict[str, str], number: str) -> str:
    return "{" + ", ".join(f"{way}={json.dumps(to)}" for way, to in arrows.items() if to != number) + "}"


def closed_ways(cell: Cell) -> Changes:
    """Each step of the itinerary, with its arrows taken away, which forces another branch if there is one."""
    cards = {
        name: card for name, card in cell.scenario.content.cards.items() if card.kind == "terrain" and not card.flow
    }
    found = {}
    for step in pairwise(cell.names.sites[stage.site].number for stage in cell.plan.stages):
        changes = [
            f"cards.{name}.arrows={_without(card.arrows, other)}"
            for one, other in (step, step[::-1])
            for name, card in cards.items()
            if card.number == one and other in card.arrows.values()
        ]
        found |= {"-".join(sorted(step)): changes} if changes else {}
    return dict(list(found.items())[:: 1 + len(found) // 20])


def gifts(cell: Cell) -> Changes:
    """Changes that can only help."""
    cards = cell.scenario.content.cards
    tools = [
        name for name, card in cards.items() if card.kind == "skill" and 0 < card.durability < 6 and not card.owner
    ]
    costly = [
        (name, key)
        for name, card in cards.items()
        for key, one in card.actions.items()
        if one.cost_for(1) and not one.locked
    ]
    return {
        "a larger hand": ["rules.skill_hand=7"],
        "more durability": [f"cards.{name}.durability+=1" for name in tools],
        **{f"more durable {name}": [f"cards.{name}.durability+=1"] for name in tools[::3]},
        **{
            f"cheaper {name}": [f"cards.{name}.actions.craft.cost-=1"]
            for name in tools[1::3]
            if (name, "craft") in costly
        },
        **{
            f"cheaper {key}": [f"cards.{name}.actions.{key}.cost-=1" for name, other in costly if other == key]
            for key in ("move", "craft", "hunt", "fish", "make-fire")
        },
    }


def _gain(scenario: Scenario, changes: list[str], agent: str, seed: int, games: int) -> tuple[float, float]:
    """Return the points of win rate that `compare` finds for some changes, and the half-width of their interval."""
    result = sim7c.compare(scenario, change=changes, agent=agent, seed=seed, games=games, threads=1)
    (row,) = result.differences
    return 100 * row.difference.value, 100 * row.difference.half_width


def _lines(name: str, agent: str) -> Iterator[str]:
    scenario = at_break_even(scenario_of(name), agent)
    yield f"{name}, at a strain of {scenario.content.rules.strain}"
    for kind, sign in ((forbidden_cards, 1), (closed_ways, 1), (gifts, -1)):
        edits = {key: changes for key, changes in kind(played_cell(scenario, agent)).items() if changes}
        screened = {key: sign * _gain(scenario, changes, agent, 1, SCREENED)[0] for key, changes in edits.items()}
        finalists = sorted(screened, key=screened.__getitem__)[-3:]
        gains = {key: _gain(scenario, edits[key], agent, 2, CONFIRMED) for key in finalists}
        worst = sorted(gains, key=lambda key: -sign * gains[key][0])
        yield f"  {kind.__name__} ({len(edits)}): " + ", ".join(
            f"{key} {gains[key][0]:+.1f} ±{gains[key][1]:.1f}" for key in worst
        )


def measure(name: str, agent: str) -> str:
    return "\n".join(_lines(name, agent))


if __name__ == "__main__":
    curses = sys.argv[2:] or [*shipped_curses(), "bell", *HELD_OUT]
    with ProcessPoolExecutor() as pool:
        for text in pool.map(measure, curses, [sys.argv[1] if sys.argv[1:] else "expert"] * len(curses)):
            print(text, flush=True)
