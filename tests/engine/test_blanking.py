"""A game in which a Skill card has been made blank plays like one that is built and planned without its effects."""

from dataclasses import replace

import numpy as np
import pytest

from sim7c import load
from sim7c.engine.blanking import with_blank_card
from sim7c.engine.games import Cell
from tests.support.command import CASES
from tests.support.scenarios import scenario

BLANKING = ("effects=[]", "actions={}", "on_reveal=[]", "durability=0", "wears=true")


def cell_of(loaded):
    return Cell(loaded, 1, "normal", "steady")


@pytest.fixture(scope="module")
def bell():
    return cell_of(load(CASES / "bell" / "bell.toml", overrides=["rules.strain=40"]))


def rebuilt_without(cell, cards):
    return cell_of(cell.scenario.changed([f"cards.{card}.{edit}" for card in cards for edit in BLANKING]))


def test_every_skill_card_gets_the_record_of_a_card_that_never_had_effects(bell):
    def records(cell):
        return [
            vars(replace(card, first_action=0, end_action=card.end_action - card.first_action))
            | {
                "first_modifier": 0,
                "end_modifier": card.end_modifier - card.first_modifier,
                "on_reveal": bool(card.on_reveal),
            }
            for card in cell.built.tables.cards
        ]

    cards = bell.scenario.content.cards
    skills = [design.id for design in bell.names.designs if design.kind == "skill" and design.id in cards]
    blank, skills = bell, [card for card in skills if with_blank_card(bell, card)]
    for card in skills:
        blank = with_blank_card(blank, card)
    assert len(skills) > 10 and records(blank) == records(rebuilt_without(bell, skills)) != records(bell)


@pytest.mark.parametrize("card", ["ember-bow", "short-cut", "second-wind"])
def test_the_games_are_those_of_the_rebuilt_content(bell, card):
    original, patched, rebuilt = (
        cell.play(0, 0, 200).rows["cards"]
        for cell in (bell, with_blank_card(bell, card), rebuilt_without(bell, [card]))
    )
    assert np.mean(patched == rebuilt) > 0.95 > 0.8 > np.mean(original == rebuilt)


def test_no_new_plan_is_made(bell, monkeypatch):
    bell.prepare()
    monkeypatch.delattr("sim7c.engine.games.planner_for")
    assert len(with_blank_card(bell, "ember-bow").play(0, 0, 3).rows) == 3


def test_a_card_that_a_goal_needs_is_left_to_the_planner():
    rope = {"kind": "skill", "face": "*", "durability": 2, "keywords": ["line"], "actions": {"craft": {"cost": 1}}}
    climb = {"requires": ["holding line"], "success": ["lift hill"]}
    cards = {"rope": rope, "hill": {"kind": "terrain", "number": "100", "actions": {"climb": climb}}}
    loaded = scenario(cards=cards, curses={"hill": {"start": "100", "route": ["hill.climb"]}})
    assert with_blank_card(cell_of(loaded), "rope") is None
