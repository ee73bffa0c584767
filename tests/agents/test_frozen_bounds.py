"""Numeric bounds on frozen test content, which stay the same however the shipped curses change."""

from statistics import median

import pytest

import sim7c
from sim7c.engine.games import Cell, Outcome
from tests.support.command import CASES
from tests.support.curses import break_even
from tests.support.playing import played_cell

ORDERED_HUB = CASES / "ways/hub-order.toml"
# The weights of `steady` in version 0.1.0, apart from those that no longer exist.
FIRST_WEIGHTS = {
    **{"caution": 1.25, "counting": 20, "death_dread": 21.4, "item_price": 0.448, "card_price": 0.453},
    **{"thrift": 0.0543, "tool_worth": 0.911, "craft_margin": 0.559, "stacking": 0.225, "larder": 1.44},
    **{"variety": 0.204, "state_dread": 1.0, "experience": 1.58, "hunger": 3, "provisions": 5.42},
    **{"errand_margin": 0.05, "save_margin": 4.99},
}


@pytest.mark.parametrize("players", [1, 4])
def test_curses_played_together_are_won_in_immortal(players, tmp_path):
    (path := tmp_path / "two.toml").write_text(
        f"format = 1\ninclude = ['{ORDERED_HUB}']\ncurses.echo.start = '700'\n"
        "cards.eyrie.actions.listen = { type = 'think', cost = 3, need = 4, success = ['lift echo'] }\n"
    )
    together = sim7c.load(path, curses="silent-bell+echo")
    outcomes = Cell(together, players, "immortal", "steady").play(7, 0, 200).rows["outcome"]
    assert (outcomes >= Outcome.STALLED_CAP).mean() < 0.01
    assert (outcomes == Outcome.WON).mean() > 0.9


def test_an_agent_file_of_the_first_release_still_plays_well(tmp_path):
    (path := tmp_path / "first.toml").write_text(
        "".join(f"{name} = {value}\n" for name, value in FIRST_WEIGHTS.items())
    )
    assert sim7c.run(ORDERED_HUB, agent=path, games=200).summary.win_rate[0] > 0.6


def test_pairing_halves_the_variance_of_a_typical_edit():
    hub = sim7c.load(ORDERED_HUB)
    cell = played_cell(hub)
    whole_route = f"curses.silent-bell.route={cell.way.entries}"  # so that no edit has rival ways to try
    hub = hub.changed([whole_route, f"rules.strain={break_even(cell)}"])
    counts = cell.play(0, 0, 200).statistics["actions"]["taken"]
    taken = [action.path for action, count in zip(cell.names.actions, counts, strict=True) if count >= 50]
    changes = [f"{path}.cost+=1" for path in taken[::7]]
    assert median(sim7c.compare(hub, change=changes, each=True, games=250).summary["variance_saved"]) >= 0.5
