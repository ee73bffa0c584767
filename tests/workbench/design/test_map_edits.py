"""The map editor's changes give the cards and arrows that a designer would write by hand."""

import random

import pytest

import sim7c
from sim7c.workbench.design import goals, map_edits, pieces
from sim7c.workbench.design.board import board, things_at
from sim7c.workbench.design.edited import EditedScenario
from sim7c.workbench.design.layout import STEPS, beside
from sim7c.workbench.rebasing import rebase
from sim7c.workbench.state import Draft
from sim7c.workbench.values import cost_edit, texts_in_files
from tests.support.workbench import COVE, edit
from tests.workbench.design.conftest import Designer


def test_a_terrain_is_joined_to_one_neighbour_and_a_gap_writes_both_arrows(new):
    assert [new.add("east", "010"), new.add("north", "011"), new.add("north", "010")] == ["011", "012", "013"]
    assert (new.arrows["013"], new.arrows["012"]) == ({"south": "010"}, {"south": "011"})
    new.do(map_edits.toggle_link, "012", "013")
    new.do(map_edits.toggle_link, "010", "011")
    assert new.arrows == {
        "010": {"north": "013"},
        "011": {"north": "012"},
        "012": {"south": "011", "west": "013"},
        "013": {"south": "010", "east": "012"},
    }
    gaps = board(new.edited.design, new.places, {})["gaps"]
    assert [(gap["first"], gap["second"]) for gap in gaps if gap["state"] != "joined"] == [("010", "011")]


def test_a_separated_terrain_stays_where_it_was_and_a_moved_one_joins_its_new_neighbour(cove):
    before = dict(cove.places)
    cove.do(map_edits.toggle_link, "011", "012")
    assert cove.places == before
    assert "The goal on 012 Cliff is out of reach: join it to the start." in cove.lacks and cove.edited.unfinished
    cove.do(map_edits.move, "012", beside(before["010"], "south"))
    assert cove.arrows == {"010": {"east": "011", "south": "012"}, "011": {"west": "010"}, "012": {"north": "010"}}
    assert cove.places == before | {"012": beside(before["010"], "south")} and not cove.edited.unfinished
    cove.do(map_edits.move, "012", before["012"])
    assert cove.edited.edits == ()


def test_an_obstacle_gets_a_terrain_beyond_it_and_goes_with_either(new):
    obstacle = new.add("east", "010", map_edits.add_obstacle)
    assert new.arrows == {
        "010": {"east": obstacle},
        obstacle: {"west": "010", "east": "011"},
        "011": {"west": obstacle},
    }
    for change, *arguments in ((map_edits.toggle_link, "010", obstacle), (map_edits.move, "011", (9, 9))):
        with pytest.raises(sim7c.InputError, match=r"(?i)obstacle"):
            new.do(change, *arguments)
    new.do(map_edits.remove_place, "011")
    assert new.edited.edits == ()


def test_a_removed_terrain_takes_its_arrows_events_and_goals_along(cove):
    with pytest.raises(sim7c.InputError, match="Make another terrain the start"):
        cove.do(map_edits.remove_place, "010")
    cove.do(map_edits.set_start, "012")
    cove.do(map_edits.remove_place, "011")
    assert cove.arrows == {"010": {}, "012": {}} and "pool" not in cove.cards
    assert (cove.curse.start, cove.curse.route) == ("012", ["cliff.climb"])
    assert any(text.startswith("Nothing leads to 010.") for text in cove.lacks)


def test_an_unfinished_curse_says_what_it_lacks_until_it_has_it(new):
    def lacks():
        return [text.split(".")[0].split(",")[0] for text in new.lacks], new.edited.unfinished

    assert lacks() == (["It has no goal yet", "It has only one terrain"], True)
    new.do(goals.add_goal, new.add("east", "010"))
    assert lacks() == (["It has no food"], False)
    new.do(pieces.add_piece, "Hunting ground", "010")
    new.do(pieces.add_piece, "Item", "011")
    assert lacks() == ([], False)
    new.do(map_edits.remove_card, "cache")
    assert lacks() == (["202 Walking stick never comes into play"], False)


def test_the_curse_needs_exactly_the_goals_that_are_left(new):
    for number in ("010", new.add("east", "010"), new.add("east", "011")):
        new.do(goals.add_goal, number)
    new.do(goals.move_goal_earlier, "terrain-012.goal")
    new.do(goals.remove_goal, "landing.goal")
    assert new.curse.route == ["terrain-012.goal", "terrain-011.goal"]
    for card in ("terrain-011", "terrain-012"):
        assert new.cards[card].actions["goal"].success == ["count goals", "if goals >= 2: lift the-bell"]


def test_a_curses_own_ending_requires_an_added_goal(cove):
    cove.do(goals.add_goal, "010")
    assert cove.curse.route == ["wreck.dive", "beach.goal", "cliff.climb"]
    assert cove.cards["cliff"].actions["climb"].requires == ["casks >= 3", "goals >= 1"]
    cove.do(goals.remove_goal, "beach.goal")
    assert cove.cards["cliff"].actions["climb"].requires == ["casks >= 3"]


@pytest.mark.parametrize("curse", ["new", "cove"])
def test_every_piece_passes_the_checks(curse, request):
    designer = request.getfixturevalue(curse)
    number = "010"
    for name in pieces.offered(designer.edited.design):
        designer.do(pieces.add_piece, name, number := designer.add("west", number))
    designer.do(map_edits.paint, number, designer.do(map_edits.add_area, "Salt marsh"))
    designer.do(goals.add_goal, number)
    assert designer.lacks == []
    assert designer.cards[f"terrain-{number}"].area == "salt-marsh"


def test_a_clock_ends_the_game_when_it_runs_out(new):
    new.do(goals.add_goal, new.add("east", "010"))
    new.do(pieces.add_piece, "Clock", "010")
    rates = [
        sim7c.run(new.edited.scenario, games=20, overrides=[f"cards.clock.effects.2={limit}"]).summary["win_rate"][0]
        for limit in (1, 80)
    ]
    assert rates[0] == 0 < rates[1]


def test_random_changes_keep_arrows_paired_and_cards_on_their_squares(cove):
    chance, made = random.Random(1), 0
    for _ in range(60):
        number, other = chance.choices(sorted(cove.places), k=2)
        point = beside(cove.places[other], chance.choice(list(STEPS)))
        neighbour = next((found for found, place in cove.places.items() if place == point), other)
        change, *arguments = chance.choice(
            [(map_edits.add_terrain, point)] * 3
            + [(map_edits.add_obstacle, point), (map_edits.move, number, point), (map_edits.remove_place, number)]
            + [(map_edits.toggle_link, other, neighbour)] * 2
        )
        before = dict(cove.places)
        try:
            cove.do(change, *arguments)
        except sim7c.InputError:
            continue
        made += 1
        assert all(cove.places.get(kept, place) == place for kept, place in before.items() if kept != number)
        for here, arrows in cove.arrows.items():
            for direction, there in arrows.items():
                assert cove.places[there] == beside(cove.places[here], direction)
                assert here in cove.arrows[there].values()
    assert made > 25


def test_a_change_of_cost_needs_no_new_check_but_any_other_edit_does(monkeypatch):
    no_goal = (edit("cards.cliff.actions.climb.success", "", "[]"),)
    harder = (edit("cards.beach.actions.move.cost", 3, 4),)
    unfinished = EditedScenario.of(sim7c.check(COVE), no_goal).checked()
    assert unfinished.unfinished and not unfinished.with_other_edits(harder).unfinished
    monkeypatch.delattr(EditedScenario, "check")
    assert unfinished.with_other_edits(no_goal + harder).unfinished


def test_the_maps_edits_outlive_a_reload_of_the_files(cove):
    cove.do(goals.add_goal, cove.add("south", "010"))
    cove.do(map_edits.paint, "010", cove.do(map_edits.add_area, "Dunes"))
    cove.do(map_edits.remove_card, "fins")
    draft = Draft(edits=cove.edited.edits)
    assert rebase(draft, texts_in_files(cove.edited.in_files.scenario), files_win=True) == ""
    assert draft.edits == cove.edited.edits


def test_a_place_lists_its_costs_with_their_estimates_and_each_can_be_stepped(cove):
    estimates = {"cards.wreck.actions.dive.cost": -0.2, "cards.pool.actions.fish.cost": 0.01}
    rows = [row for thing in things_at(cove.edited.design, "011", (), estimates) for row in thing["actions"]]
    assert {row["name"]: row["estimate"] for row in rows} == {"move": None, "dive": -0.2, "fish": 0.01, "explore": None}
    drawn = {card["number"]: card["estimate"] for card in board(cove.edited.design, cove.places, estimates)["cards"]}
    assert drawn == {"010": None, "011": -0.2, "012": None}
    scenario = cove.edited.scenario.changed(["areas.shore.explore.cost=[0, 1, 2, 2]"])
    assert cost_edit(scenario, rows[-1]["path"], -1).override == "areas.shore.explore.cost=[0, 0, 1, 1]"


def test_a_goal_that_needs_an_item_warns_that_it_can_be_lost(new):
    new.do(pieces.add_piece, "Item", "010")
    new.do(goals.add_goal, "010")
    assert not any("wear out" in lack for lack in new.lacks)
    new.do(lambda design: design.cards["landing"]["actions"]["goal"].update(requires=["holding 201"]))
    assert any(lack.startswith("A goal needs 201 Walking stick, but") for lack in new.lacks)


def test_a_drawn_curse_is_saved_as_rows_and_can_be_cut_down_again(new, tmp_path):
    def saved(designer, name):
        path = sim7c.apply(designer.edited.scenario, tmp_path / name).path
        assert sim7c.load(path).digest == designer.edited.scenario.digest
        return path

    for piece in pieces.offered(new.edited.design):
        new.do(pieces.add_piece, piece, new.add("east", max(new.places)))
    new.add("north", "010", map_edits.add_obstacle)
    new.do(map_edits.paint, "012", new.do(map_edits.add_area, "Hills"))
    for number in ("011", "013"):
        new.do(goals.add_goal, number)
    again = Designer(sim7c.check(saved(new, "drawn.xlsx")))
    again.do(map_edits.remove_place, "011")
    again.do(goals.add_goal, "012")
    saved(again, "cut.xlsx")
