"""The card editor has every field of a card, loses nothing, and explains what the engine accepts."""

import re

import pytest

import sim7c
from sim7c.content.language.effects import parse_condition, parse_effect
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.schema import Action, Card, Rules
from sim7c.content.language.verbs import FORMS
from sim7c.workbench.design import goals, map_edits, phrases
from sim7c.workbench.design.card_fields import (
    ACTION_FIELDS,
    CARD_FIELDS,
    faults_in,
    only_placement,
    options,
    read_card,
    typed_action,
    typed_card,
)
from sim7c.workbench.design.layout import STEPS
from sim7c.workbench.design.model import CurseDesign
from sim7c.workbench.design.rules import describe_rule


def retyped(card, original=None, actions=None, **fields):
    """The card after a user has opened it and typed in some of its fields."""
    typed = [typed_action(name, action) | (actions or {}).get(name, {}) for name, action in card["actions"].items()]
    return read_card(typed_card(card) | fields, typed, card if original is None else original)


def test_every_key_of_a_card_an_action_and_the_rules_is_offered(cove):
    assert {field.key for field in CARD_FIELDS} - {*STEPS} | {"arrows", "actions"} == {*Card.model_fields}
    assert {field.key for field in ACTION_FIELDS} - {"id"} == {*Action.model_fields}
    assert all(describe_rule(key).about for key in Rules.model_fields)
    for field in (field for field in CARD_FIELDS + ACTION_FIELDS if field.control in ("one", "several")):
        assert options(field.key, cove.edited.design) or field.key in ("owner", "companion")


def test_no_built_in_card_changes_by_being_opened():
    scenario = sim7c.load("prison-of-clouds+veins-of-the-earth+dark-chest")
    for card_id, card in CurseDesign.of(scenario).cards.items():
        typed = retyped(card)
        assert (typed.faults, Card.model_validate(typed.card)) == ({}, scenario.content.cards[card_id])


def test_a_changed_value_is_one_edit_and_an_untouched_card_is_none(cove):
    pool = cove.edited.design.cards["pool"]
    cove.do(map_edits.put_card, "pool", retyped(pool).card)
    assert cove.edited.edits == ()
    cove.do(map_edits.put_card, "pool", retyped(pool, actions={"fish": {"cost": "1, 2, 2, 3"}}).card)
    assert [edit.override for edit in cove.edited.edits] == ["cards.pool.actions.fish.cost=[1, 2, 2, 3]"]
    assert cove.cards["pool"].stand_in


def test_a_real_card_keeps_only_the_place_of_an_invented_one(cove):
    pool = cove.edited.design.cards["pool"]
    assert retyped(only_placement(pool), pool).faults == {("name",): "Give the card a name."}
    cove.do(map_edits.put_card, "pool", retyped(only_placement(pool), pool, name="Tide pool").card)
    assert cove.cards["pool"] == Card(name="Tide pool", kind="permanent", number="020", actions={"fish": Action()})


def test_arrows_back_numbers_and_routes_follow_an_edited_card(cove):
    cliff = cove.edited.design.cards["cliff"]
    typed = retyped(cliff, actions={"climb": {"id": "scale"}}, number="77", south=None, east="010")

    def store(design):
        goals.rename_actions(design, "cliff", dict(zip(cliff["actions"], typed.action_ids, strict=True)))
        map_edits.put_card(design, "cliff", typed.card)

    cove.do(store)
    assert cove.arrows == {"010": {"east": "011", "west": "077"}, "011": {"west": "010"}, "077": {"east": "010"}}
    assert cove.curse.route == ["wreck.dive", "cliff.scale"]
    assert cove.cards["cliff"].actions["scale"].type == "climb"


@pytest.mark.parametrize(
    ("fields", "action", "keys", "cause"),
    [
        ({"durability": "8"}, {}, ("durability",), "8 is more than the limit of 6"),
        ({"durability": "many"}, {}, ("durability",), "“many” is not a whole number"),
        ({"effects": ["", "clmb: +1 success"]}, {}, ("effects", "1"), 'did you mean "climb"'),
        ({}, {"cost": "1, 2"}, ("actions", "craft", "cost"), "one number, or four"),
        ({}, {"failure": ["discard 1", "tkae 002"]}, ("actions", "craft", "failure", "2"), 'did you mean "take"'),
        ({}, {"discounts": "wood"}, ("actions", "craft", "discounts"), "such as wood 1, stone 2"),
    ],
)
def test_a_fault_is_given_to_its_field(cove, fields, action, keys, cause):
    typed = retyped(cove.edited.design.cards["rope"], actions={"craft": action}, **fields)
    if not (faults := typed.faults):
        with pytest.raises(sim7c.InputError) as refusal:
            cove.do(map_edits.put_card, "rope", typed.card)
        faults = faults_in(str(refusal.value), "rope")
    assert list(faults) == [keys] and cause in faults[keys] and "cards." not in faults[keys]


def test_the_list_has_every_effect_and_offers_only_phrases_that_the_engine_reads(new):
    assert {form.pattern for form in phrases.EFFECTS} == {*FORMS}
    for kind, parse in (("effect", parse_effect), ("condition", parse_condition), ("lasting", parse_modifier)):
        for phrase, meaning in phrases.choices(kind, new.edited.design).items():
            parse(phrase)
            assert not re.search(r"\b(N|NAME|CARD|TYPES)\b|\(s\)|no card has", meaning)


@pytest.mark.parametrize(
    ("kind", "phrase", "meaning"),
    [
        ("effect", "discard 1 per player", "Lose 1 card from the Action Deck, for each player"),
        ("effect", "if not holding 4: take 104; go 9", "If you do not hold card 004 (Hare): take card 104 (Injured), "
         "then go straight to card 009 (no card has this number yet)"),
        ("lasting", "hunt: -2 cards, +1 success", "When you hunt: draw 2 fewer cards, gain 1 star"),
        ("lasting", "after each move: count time", "After each move: add 1 to the counter “time”"),
    ],
)  # fmt: skip
def test_a_phrase_is_explained(kind, phrase, meaning):
    assert phrases.meaning(kind, phrase, {"004": "Hare", "104": "Injured"}) == meaning


@pytest.mark.parametrize(
    ("kind", "typed", "phrase"),
    [
        ("lasting", "When you pray: gain 1 star.", "pray: +1 successes"),
        ("lasting", "pray: +2 stars", "pray: +2 successes"),
        ("lasting", "In any action: draw 1 fewer card", "any: -1 cards"),
        ("lasting", "after each action: discard 1", "after each action: discard 1"),
        ("effect", "Lose 3 cards from the Action Deck", "discard 3"),
        ("effect", "Add 1 to the counter “clues”", "count clues"),
        ("effect", "take card 104 (Injured)", "take 104"),
        ("condition", "You hold card 201", "holding 201"),
    ],
)
def test_the_words_on_a_drawn_card_can_be_typed(kind, typed, phrase):
    assert phrases.as_phrase(kind, typed) == phrase
