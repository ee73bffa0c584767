"""Real cards as printed: the small cases, the `core` pack and the first island."""

from collections import Counter

import pytest

import sim7c
from sim7c.content.language.faces import parse_face
from sim7c.content.language.schema import Mode
from sim7c.content.setup import deck_faces
from sim7c.engine.games import Cell
from tests.support.command import CASES, sim7c as command
from tests.support.referee.game import referee

REAL = CASES / "real"
AGENTS = "novice,steady,expert"


@pytest.mark.parametrize("case", ["two-gears", "self-discarding-item", "cards-join-the-deck", "pay-from-inventory"])
def test_a_case_that_needs_no_luck_is_always_won(case):
    assert list(sim7c.run(REAL / f"{case}.toml", agent=AGENTS, games=200).summary["win_rate"]) == [1, 1, 1]


@pytest.mark.parametrize("case", ["gold-ground", "lost-for-good"])
def test_nothing_is_repeated_for_a_card_that_is_gone(case):
    summary = sim7c.run(REAL / f"{case}.toml", agent=AGENTS, games=500).summary
    assert summary["win_rate"].min() > 0.98
    assert summary["stalled"].sum() == 0


@pytest.mark.parametrize("agent", ["steady", "expert"])
@pytest.mark.parametrize("island", ["first-island", REAL / "first-island.toml"], ids=["shipped", "entered"])
def test_the_first_island_is_left_by_submarine_and_by_swimming(island, agent):
    result = sim7c.run(island, players="1-4", agent=agent, games=500)
    assert result.summary["win_rate"].min() >= 0.85
    assert result.summary["stalled"].sum() == 0
    cell = Cell(sim7c.load(island), 1, "normal", agent)
    begun = [[event["action"] for event in cell.events(0, game) if event["event"] == "begin"] for game in range(30)]
    assert {actions[-1] for actions in begun} == {"c037.handle", "c018.swim"}
    assert max(Counter(actions)[goal] for actions in begun for goal in ("t015.search", "t006.observe")) == 1
    assert referee(cell, 0, range(10))["won"] >= 8


@pytest.mark.parametrize("case", ["first-island", *sorted(REAL.glob("*.toml"))], ids=str)
def test_check_finds_no_fault(case):
    assert sim7c.check(case).findings == ()


def test_core_has_the_real_faces_and_numbers_and_no_stand_in():
    core = sim7c.load("core").content
    common = {"*": 7, "**": 2, "***": 1, "*L": 5, "*R": 8, "L": 4, "R": 4, "*L7": 1, "L7": 2, "R7": 1, "curse": 5}
    own = Counter(["*L", "*R", "L", "R7", "LR"] * 2)
    assert deck_faces(core, 2, Mode(), 1) == {parse_face(face): n for face, n in (Counter(common) + own).items()}
    assert {card.key for card in core.cards.values()} == {"001", "002", "003", *map(str, range(100, 109))}
    assert not any(one.stand_in or one.effects for one in [*core.cards.values(), *core.characters.values()])


def test_the_example_marks_its_guesses_and_warns_of_spoilers():
    island = sim7c.load("first-island")
    assert {"areas.I.explore.cost", "cards.meat.actions.eat.success.1"} <= {one.path for one in island.assumptions}
    assert island.content.cards["c033"].stand_in
    assert not island.content.cards["t010"].stand_in
    assert "spoilers" in island.title
    assert "spoilers" in command("list").out


def test_the_odds_take_sixteen_curses():
    odds = command("odds", "--curse-count", 16, "--json").json
    assert odds["success"][0][0] * 60 == pytest.approx(26)
    assert "16" in command("odds", "--curse-count", 17).refusal
