"""No harm: at break-even, what an agent gains when an option is taken from it, or loses when it is given one.

python -m benchmarks.harm [AGENT] [CURSE ...]

A curse is a shipped one, `bell`, or the number of a generated one. Every change is screened on a few games, and the
three worst of each kind are played again on a new seed. The figures are points of win rate, with half of the interval.
"""

import json
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

import sim7c
from sim7c.content.readers.sources import shipped_curses
from sim7c.content.scenario import Scenario
from sim7c.engine.games import Cell
from sim7c.stats import paired_rate_difference
from tests.support.command import CASES
from tests.support.curses import break_even, generated_curse
from tests.support.playing import won_games

SCREENED, CONFIRMED = 600, 5000
HELD_OUT = [str(number) for number in range(100, 110, 2)]
Changes = dict[str, list[str]]


def scenario_of(name: str) -> Scenario:
    if name.isdigit():
        return generated_curse(int(name))
    return sim7c.load(CASES / "bell" / "bell.toml" if name == "bell" else name)


def forbidden_cards(cell: Cell, strain: int) -> Changes:
    """Each Skill card, item and Bonus card that is held in one game of five, without its effect."""
    cards, counts = cell.scenario.content.cards, cell.play(0, 0, 200, strain).statistics["designs"]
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


def closed_ways(cell: Cell, strain: int) -> Changes:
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


def gifts(cell: Cell, strain: int) -> Changes:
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


def _gain(after: Cell, before: Cell, strain: int, seed: int, games: int) -> tuple[float, float]:
    gain = paired_rate_difference(*(won_games(cell.play(seed, 0, games, strain).rows) for cell in (after, before)))
    return 100 * gain.value, 100 * gain.half_width


def _lines(name: str, agent: str) -> Iterator[str]:
    scenario = scenario_of(name)
    base = Cell(scenario, 1, "normal", agent)
    strain = break_even(base)
    yield f"{name}, at a strain of {strain}"
    for kind, sign in ((forbidden_cards, 1), (closed_ways, 1), (gifts, -1)):
        cells = {
            key: Cell(scenario.changed(changes), 1, "normal", agent) for key, changes in kind(base, strain).items()
        }
        wins = {key: sign * int(won_games(cell.play(1, 0, SCREENED, strain).rows).sum()) for key, cell in cells.items()}
        gains = {key: _gain(cells[key], base, strain, 2, CONFIRMED) for key in sorted(wins, key=wins.__getitem__)[-3:]}
        worst = sorted(gains, key=lambda key: -sign * gains[key][0])
        yield f"  {kind.__name__} ({len(cells)}): " + ", ".join(
            f"{key} {gains[key][0]:+.1f} ±{gains[key][1]:.1f}" for key in worst
        )
    easy, both = (Cell(scenario, 1, mode, agent) for mode in ("easy", "easy+prodigy"))
    yield "  prodigy on top of easy: {:+.1f} ±{:.1f}".format(*_gain(both, easy, break_even(easy), 2, SCREENED))


def measure(name: str, agent: str) -> str:
    return "\n".join(_lines(name, agent))


if __name__ == "__main__":
    curses = sys.argv[2:] or [*shipped_curses(), "bell", *HELD_OUT]
    with ProcessPoolExecutor() as pool:
        for text in pool.map(measure, curses, [sys.argv[1] if sys.argv[1:] else "expert"] * len(curses)):
            print(text, flush=True)
