"""cards: planted cards, and actions and a hunting ground with exact answers."""

import pytest

from sim7c import cards, load
from sim7c.runner import CellSpec
from sim7c.studies.cards.subjects import asked_about, subjects_of
from tests.support.command import CASES, sim7c
from tests.support.curses import break_even
from tests.support.ledges import CLIMB, rate, small
from tests.support.playing import counting_games, played_cell, wins_of

PLANTED = """
[cards.wings]
kind = "skill"
face = "*"
effects = ["any: +3 successes, -3 cards"]

[cards.paperweight]
kind = "skill"
face = "*"
durability = 2
effects = ["listen: +1 success"]
actions.craft = { cost = 9 }
"""

HUNT = """
format = 1
include = []
rules = { skill_hand = 0, paranoia = false, saving = false }
deck = { common = { "*" = 14, "-" = 5 } }
curses.hunger = { start = "010", route = ["warren.hunt", "shore.pray"], setup = ["discard 8"] }

[cards.shore]
number = "010"
kind = "terrain"
events = ["020"]
actions.pray = { cost = 2, locked = true, requires = ["fed >= 1"], success = ["lift hunger"] }

[cards.warren]
number = "020"
kind = "permanent"
hunting_ground = true
actions.hunt = { cost = 2, locked = true, success = ["take 030", "banish this"] }

[cards.far-warren]
number = "021"
kind = "permanent"
hunting_ground = true
actions.hunt = { cost = 2 }

[cards.boar]
number = "030"
kind = "temporary"

[cards.boar.actions.fight]
cost = 1
need = 1
locked = true
mandatory = true
success = ["take 001"]
failure = ["discard 1", "count fed"]

[cards.ham]
number = "001"
kind = "item"
durability = 1
actions.eat = { success = ["recover 5", "count fed"] }
"""


def test_a_planted_overpowered_card_and_a_useless_one_are_found(tmp_path):
    path = tmp_path / "planted.toml"
    # With the whole route given, the planted cards need no new search for a way.
    route = f"curses.voracious-goddess.route = {played_cell(load('voracious-goddess')).way.entries}"
    path.write_text(f'format = 1\ninclude = ["voracious-goddess"]\nrules.strain = 70\n{route}\n{PLANTED}')
    result = sim7c("cards", path, "--only", "wings,paperweight,ash-staff", "--games", 400, "--json").json
    rows = {row["card"]: row for row in result["cards"]}
    assert {name: row["flag"] for name, row in rows.items()} == {
        "wings": "dominant",
        "paperweight": "dead",
        "ash-staff": "",
    }
    assert rows["paperweight"]["used"] < 0.02 < 1 < rows["wings"]["used"]
    assert rows["ash-staff"]["kept"] >= rows["ash-staff"]["crafted"] > 0
    assert result["stand_ins"]["used"]


def test_the_users_own_cards_are_covered_unless_the_built_in_ones_are_asked_for(tmp_path):
    path = small(tmp_path, PLANTED)
    path.write_text(path.read_text().replace("include = []", 'include = ["base"]'))
    assert set(cards(path, games=20).summary["card"]) == {"wings", "paperweight"}
    subjects = subjects_of(CellSpec(load(path), 1, "normal", "steady"), None)
    assert {"wings", "ash-staff"} < {subject.card for subject in asked_about(subjects, None, built_in=True)}


def test_worth_and_costs_are_differences_between_runs_of_each_version(tmp_path):
    hook = '[cards.hook]\nkind = "skill"\nface = "-"\n'
    effect = 'durability = 4\neffects = ["climb: +2 successes"]\nactions.craft = { cost = 1 }\n'
    options = {"games": 3000, "overrides": ["rules.skill_hand=2"]}
    crafted, blank = small(tmp_path, hook + effect), small(tmp_path, hook, name="blank.toml")

    def wins(path, *changes):
        return wins_of(load(path, overrides=[*options["overrides"], *changes]), 3000).mean()

    row = cards(crafted, **options).summary.iloc[0]
    assert row["worth"] == pytest.approx(wins(crafted) - wins(blank)) and row["low"] > 0
    assert row["cost_up"] == pytest.approx(wins(crafted, "cards.hook.actions.craft.cost=2") - wins(crafted))
    assert row["cost_down"] == pytest.approx(wins(crafted, "cards.hook.actions.craft.cost=0") - wins(crafted))


@pytest.mark.slow
def test_every_card_of_the_base_pack_is_valued_in_a_game_that_holds_it(tmp_path):
    path = small(tmp_path)
    path.write_text(path.read_text().replace("include = []", 'include = ["base"]').replace(">= 4", ">= 14"))
    scenario = load(path, overrides=["rules.skill_hand=16"])
    rows = cards(scenario, games=100, built_in=True).summary.set_index("card")
    printed = {name: card for name, card in scenario.content.cards.items() if card.face or card.kind == "item"}
    assert set(rows.index) > set(printed) | set(scenario.content.characters) and len(printed) > 100
    assert rows.loc["injured", "flag"] == "unseen"
    rows = rows.loc[list(printed)]
    assert rows["worth"].notna().all()
    assert all((rows.groupby(column)["kept"].max() > 0).all() for column in ("owner", "kind"))
    assert rows.loc[[name for name, card in printed.items() if card.price or card.actions], "cost_up"].notna().all()


def test_an_action_adds_the_win_rate_that_is_gained_without_it(tmp_path):
    (row,) = cards(small(tmp_path), games=20_000).to_dict()["actions"]
    assert row["action"] == CLIMB
    assert row["difficulty"] == pytest.approx(1 - rate(), abs=0.015)


def test_an_actions_toll_counts_in_its_difficulty(tmp_path):
    toll = [f"{CLIMB}.cost=0", f"{CLIMB}.need=0", f"{CLIMB}.success.3=discard 4"]
    printed = cards(small(tmp_path), overrides=toll, games=2000).to_dict()
    assert printed["actions"][0]["difficulty"] == pytest.approx(1 - printed["cells"][0]["win_rate"])
    assert printed["actions"][0]["difficulty"] > 0.5


def test_states_quest_items_and_characters_have_their_exact_worth(tmp_path):
    more = """
[cards.limp]
kind = "state"
number = "020"
effects = ["after each failed climb: discard 1"]
[cards.charm]
kind = "quest"
number = "021"
effects = ["climb: +1 success"]
[characters.cook]
effects = ["climb: +1 recovered"]
"""
    path = small(tmp_path, more)
    rows = cards(path, overrides=['curses.ledge.setup=["take 020", "take 021"]'], games=20_000).summary.set_index(
        "card"
    )
    whole = {"penalty": 2, "need": 1, "meal": 3}
    for name, without in {"limp": {"penalty": 1}, "charm": {"need": 2}, "cook": {"meal": 2}}.items():
        assert rows.loc[name, "worth"] == pytest.approx(rate(**whole) - rate(**whole | without), abs=0.015)
    assert list(rows.loc[["limp", "charm", "cook"], "kind"]) == ["state", "quest", "character"]


def test_the_bells_clapper_and_its_state_are_valued_as_burdens():
    bell = load(CASES / "bell" / "bell.toml")
    even = f"rules.strain={break_even(played_cell(bell))}"
    rows = cards(bell, only="clapper,soaked", overrides=even, games=10_000).to_dict()["cards"]
    assert {row["card"]: row["flag"] for row in rows} == {"clapper": "burden", "soaked": "burden"}


def test_a_ground_is_charged_its_fights_and_credited_its_food(tmp_path):
    (tmp_path / "hunt.toml").write_text(HUNT)
    near, far = cards(tmp_path / "hunt.toml", games=3000).to_dict()["grounds"]
    star = 14 / 20  # with the curse's own card; then the hunt nets -2 - 1 + 5, and otherwise -2 - 1 - 1
    assert near["hunted"] == 1
    assert near["loss_chance"] == pytest.approx(1 - star, abs=0.03)
    assert near["net_cards"] == pytest.approx(2 * (1 - near["loss_chance"]) - 4 * near["loss_chance"])
    assert (far["hunted"], far["net_cards"]) == (0, None)


def test_the_games_whose_logs_are_read_are_not_played_again(tmp_path):
    (tmp_path / "hunt.toml").write_text(HUNT)
    with counting_games() as played:
        (ground,) = cards(tmp_path / "hunt.toml", only="far-warren", games=500).to_dict()["grounds"]
    assert (ground["hunted"], sum(played)) == (0, 500)
