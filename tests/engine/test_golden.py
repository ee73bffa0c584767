"""A few whole games, event by event, so that a change in play shows in a diff.

`python -m tests.engine.test_golden` renews them. If a released version would have played differently, raise
RULES_VERSION.
"""

from pathlib import Path

import pytest

from sim7c.content.loading import load
from sim7c.engine.games import RULES_VERSION, Cell
from tests.support.referee.game import referee

GOLDEN = Path(__file__).parent / "golden"
GAMES = {
    "solo-steady": (1, "normal", "steady"),
    "pair-steady": (2, "easy", "steady"),
    "solo-random": (1, "hardcore", "random"),
    "trio-random": (3, "easy+traitor", "random"),
}
_LEFT_OUT = ("event", "uid", "name", "path", "kind", "face")


def replay(name):
    cell = Cell(load(GOLDEN / "isle.toml"), *GAMES[name], interpreted=True)
    referee(cell, 0, [0])
    lines = [f"rules version {RULES_VERSION}"]
    for event in cell.events(0, 0):
        if event["event"] != "choice":
            fields = [f"{key}={value}" for key, value in event.items() if key not in _LEFT_OUT]
            lines.append("  " * (event["event"] != "ready") + " ".join([event["event"], *fields]))
    return "\n".join([*lines, ""])


@pytest.mark.parametrize("name", GAMES)
def test_the_game_is_played_as_before(name):
    assert replay(name) == (GOLDEN / f"{name}.txt").read_text(encoding="utf-8"), "see this module's docstring"


if __name__ == "__main__":
    for name in GAMES:
        (GOLDEN / f"{name}.txt").write_text(replay(name), encoding="utf-8")
