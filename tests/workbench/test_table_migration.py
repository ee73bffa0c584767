"""A real game that version 0.2.0 saved keeps every setting, and asks the questions that it asked then."""

import json
import shlex

import pytest
from pydantic import ValidationError

from sim7c.workbench.state import TabState
from sim7c.workbench.views.table_questions import job_spec, number

# Every key and every number that version 0.2.0 could save, each with a value that is not its default.
NUMBERS = {
    **{"draw": 5, "need": 4, "involved": 2, "confidence": 75, "reduction": 1, "bonus": 2, "sevens": 3},
    **{"hunt_draw": 3, "hunt_need": 1, "food": 5, "need_2": 3, "food_2": 8, "need_3": 6, "food_3": 11},
    **{"craft": 4, "uses": 6, "walk": 1, "moves": 2, "other": 7},
}
SAVED = {
    "players": 3,
    "mode": "easy+prodigy",
    "curse_count": 2,
    "cards": {"pile": {"*": 2, "curse": 1}, "held": {"*L": 1}, "extra": {"**7": 1}},
    "earlier": [{"pile": {}, "held": {}, "extra": {}}, {"pile": {"*": 2}, "held": {"*L": 1}, "extra": {"**7": 1}}],
    "move": "kept",
    "question": "hunt",
    "locked": True,
    "hunt_locked": False,
    "numbers": NUMBERS,
}


def opened(**changes):
    return TabState.model_validate_json(json.dumps({"table": SAVED | changes})).table


def asked(table, question):
    return " ".join(shlex.split(job_spec(table, question).command)[1:]).replace("=", " ")


def test_the_game_its_undo_and_its_numbers_are_kept():
    table = opened()
    same = ("players", "mode", "curse_count", "cards", "earlier", "locked", "hunt_locked")
    assert table.model_dump(include=same, exclude_unset=True) == {key: SAVED[key] for key in same}
    assert {key: number(table, key) for key in NUMBERS} == NUMBERS
    table.undo()
    assert table.cards.pile == {"*": 2}


@pytest.mark.parametrize(
    ("question", "start"),
    [
        ("draw", "odds 5/4 --confidence 0.75 {item} --involved 2"),
        ("hunt", "hunt 3+/1 --tier 1 5 --tier 3 8 --tier 6 11 {item}"),
        ("craft", "craft 4+/0 --for 5/4 --uses 6 {item}"),
        ("food", "hunt 3+/1 --tier 1 5 --tier 3 8 --tier 6 11 {item} --walk 1 --walk 1 --walk 7"),
    ],
)
def test_each_question_keeps_its_action_and_the_item(question, start):
    cards = "--players 3 --mode easy+prodigy --curse-count 2 --pile 2x* curse --held *L --extra **7"
    assert asked(opened(), question) == f"{start.format(item='--reduction 1 --bonus 2 --sevens 3')} {cards}"


def test_better_prey_that_was_entered_best_first_keeps_its_food():
    assert "--tier 2 6 --tier 3 12 --tier 5 20 " in asked(
        opened(numbers={"need_2": 5, "food_2": 20, "need_3": 3}), "hunt"
    )


@pytest.mark.parametrize("move", ["drawn", "kept", "recovered", "spent", "added"])
@pytest.mark.parametrize("question", ["draw", "hunt", "craft", "food"])
def test_the_selected_question_and_move_are_open(question, move):
    """A draw's question and its cards are on the main screen. Every other move is under Other moves."""
    expected = [name for name, is_open in ((question, question != "draw"), ("other", move != "drawn")) if is_open]
    assert opened(question=question, move=move).open_dialogs == expected


def test_a_converted_game_is_not_converted_again():
    state = TabState(table=opened())
    state.table.numbers["bonus"], state.table.locked = 0, False
    assert TabState.model_validate_json(state.model_dump_json()) == state


@pytest.mark.parametrize("damage", [{"numbers": []}, {"numbers": {"need_2": "x", "need_3": 1}}, {"question": []}])
def test_a_damaged_game_is_refused_as_any_damaged_tab_is(damage):
    with pytest.raises(ValidationError):
        opened(**damage)
