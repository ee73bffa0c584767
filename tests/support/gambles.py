"""Seeded scenarios like cases/gamble.toml, with their best win rates: a yardstick for agents.

They vary the deck, the action's cost and need, the footholds and what success and failure do. Only the optimum decides
which are kept, and no agent's play does.
"""

import random
import tempfile
from pathlib import Path
from typing import NamedTuple

import tomlkit

import sim7c

FACES = {"*": (2, 6), "**": (0, 2), "*L": (0, 3), "*R": (0, 2), "L": (1, 4), "R": (1, 4), "LR": (0, 1), "-": (0, 1)}
FAILURES = [[], ["discard 1"], ["discard 1"], ["discard 2"], ["discard 3"], ["spend foothold 1"]]
WORTH_PLAYING = (0.15, 0.85)


class Gamble(NamedTuple):
    scenario: sim7c.Scenario
    optimum: float
    text: str  # its file


def gamble_text(rng: random.Random) -> str:
    """A scenario that may be trivial, hopeless or too large."""
    deck = {face: rng.randint(*span) for face, span in FACES.items()} | {"curse": rng.randint(1, 3)}
    meal = [f"recover {rng.randint(1, 2)}"] if rng.random() < 0.3 else []
    climb = {
        "cost": rng.randint(0, 2),
        "need": rng.choice([1, 2, 2, 3]),
        "success": ["count foothold", f"if foothold >= {rng.randint(3, 12)}: lift ledge", *meal],
        "failure": rng.choice(FAILURES),
    }
    return tomlkit.dumps(
        {
            "format": 1,
            "include": [],
            "rules": {"skill_hand": 0, "paranoia": False, "saving": False},
            "deck": {"common": {face: copies for face, copies in deck.items() if copies}},
            "curses": {"ledge": {"start": "010", "route": ["shore.climb"]}},
            "cards": {"shore": {"number": "010", "kind": "terrain", "actions": {"climb": climb}}},
        }
    )


def gamble(seed: int) -> Gamble:
    """This seed's first scenario whose best play, solo and in normal mode, is neither hopeless nor sure."""
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"gamble-{seed}.toml")
        while True:
            path.write_text(text := gamble_text(rng), encoding="utf-8")
            scenario = sim7c.load(path).known_as(path.stem)
            try:
                optimum = sim7c.solve(scenario, games=0).optimum
            except sim7c.InputError as error:
                if "too large to solve" not in str(error):
                    raise
                continue
            if WORTH_PLAYING[0] <= optimum <= WORTH_PLAYING[1]:
                return Gamble(scenario, optimum, text)
