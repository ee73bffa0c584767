"""The table of effects is complete, and the reference follows it.

`python -m tests.content.test_verbs` renews the reference.
"""

import re

import pytest

from sim7c import InputError, load
from sim7c.content.language.effects import describe, parse_effect
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.verbs import FORMS, VERBS, Trait
from sim7c.content.paths import amount_at
from sim7c.tables.codes import TargetKind, Verb
from tests.support.command import CASES, ROOT, ledge_with, sim7c

PAGE = ROOT / "docs" / "effects.md"
_TABLE = re.compile(r"\| phrase \| meaning \| `per` \|\n(?:\|.*\n)+")
_PER = {Trait.SCALES: "multiplies N", Trait.REPEATS: "repeats it"}


def reference_table():
    rows = ["| phrase | meaning | `per` |", "|---|---|---|"]
    for spec in VERBS.values():
        per = "".join(words for trait, words in _PER.items() if trait in spec.traits)
        only = f" Only on {', '.join(spec.kinds)} cards." * bool(spec.kinds)
        rows.append(f"| {', '.join(f'`{phrase}`' for phrase in spec.phrases)} | {spec.meaning}{only} | {per} |")
    return "\n".join([*rows, ""])


def test_every_opcode_of_an_effect_has_a_row_and_every_row_an_opcode():
    assert {spec.opcode for spec in VERBS.values()} == {verb.name for verb in Verb if Verb.COUNT <= verb <= Verb.MURDER}
    assert {spec.target_kind for spec in VERBS.values()} - {""} < set(TargetKind.__members__)


def test_the_kernel_performs_every_opcode():
    source = (ROOT / "sim7c" / "kernel" / "effects.py").read_text(encoding="utf-8")
    assert {spec.opcode for spec in VERBS.values()} - set(re.findall(r"Verb\.(\w+)", source)) == set()


@pytest.mark.parametrize("verb", VERBS)
def test_no_effect_is_unknown_to_the_agents(verb):
    """Each has a value, or a trait by which it is valued. The two that the agents leave alone are named here."""
    valued_by = Trait.BRINGS | Trait.HELPS | Trait.PRICE | Trait.REMOVES_THIS
    assert bool(VERBS[verb].value or VERBS[verb].traits & valued_by) == (verb not in ("banish", "murder"))


@pytest.mark.parametrize("form", FORMS)
def test_every_phrase_is_read_as_its_verb_and_put_into_words(form):
    slots = {"N": "3", "NAME": "luck", "CARD": "063"}
    [effect] = parse_effect(" ".join(slots.get(word, word) for word in form.split()))
    assert effect.verb == FORMS[form]
    assert {slots[word] for word in form.split() if word in slots} <= set(re.findall(r"\w+", describe([effect])))
    assert not re.search(r"\b(N|NAME|CARD)\b", describe([effect]))


def test_the_reference_is_current():
    assert _TABLE.search(PAGE.read_text(encoding="utf-8"))[0] == reference_table(), "see this module's docstring"


@pytest.mark.parametrize(
    ("phrase", "amount"),
    [
        ("discard 2 per player", 2),
        ("repair 3", 3),
        ("give up 2 food", 2),
        ("give up 063 per success", None),
        ("either give up 063 or take 001", None),
        ("after each move: discard 4", 4),
        ("any: draw 2 more", 2),
    ],
)
def test_a_phrase_s_amount_can_be_changed_and_a_card_number_cannot(phrase, amount):
    assert amount_at({"effects": [phrase]}, ("effects", 0)) == amount


@pytest.mark.parametrize(
    ("parse", "phrase", "cause"),
    [
        (parse_effect, "either recover 2", "either EFFECT or EFFECT"),
        (parse_effect, "either if a >= 1: recover 2 or take 001", "no colon"),
        (parse_effect, "may", "needs an effect"),
        (parse_effect, "lift own per player", 'takes no "per"'),
        (parse_effect, "you may recover 1", 'leave out "you"'),
        (parse_effect, "may recover 1 or take 001", "may either recover 1 or take 001"),
        (parse_modifier, "after each failure: discard 1", "after each failed action"),
        (parse_modifier, "after move: discard 1", "after each TYPE"),
        (parse_effect, "if a >= 1 or: recover 1", "cannot read the condition"),
        (parse_effect, "if a >= -1: recover 1", "cannot read the condition"),
        (parse_modifier, "climb: +1 card and/or +2 successes", "penalty"),
        (parse_modifier, "climb: -1 card, draw again", "a phrase of its own"),
        (parse_modifier, "if near fire: +1 skill hand", "cannot be restricted"),
        (parse_modifier, "if a >= 1: if b >= 1: climb: -1 card", 'join conditions with "and"'),
        (parse_modifier, "if successes >= 2: climb: -1 card", "before the draw"),
        (parse_modifier, "after each move: dicard 1", 'did you mean "discard"'),
    ],
)
def test_a_faulty_phrase_is_told_the_cause(parse, phrase, cause):
    with pytest.raises(InputError, match=cause):
        parse(phrase)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("cards.shore.effects = ['forbid swimm']", 'did you mean "swim"'),
        ("cards.shore.effects = ['supply woood']", 'did you mean "wood"'),
        ("cards.shore.effects = ['after each clim: discard 1']", 'did you mean "climb"'),
        ("cards.shore.effects = ['after each climb: lift ledg']", 'did you mean "ledge"'),
        ("cards.shore.on_reveal = ['if a >= 1 or character is ann: discard 1']", 'unknown character "ann"'),
        ("cards.shore.on_reveal = ['if in area moor: discard 1']", 'unknown area "moor"'),
        ("cards.shore.on_reveal = ['replace terrain with 011']", "only on permanent or temporary cards"),
        ("cards.shore.actions.climb.need = [1, 2]", "one for each player count"),
        ("cards.shore.wears = false", '"durability"'),
        ("characters.ann.effects = ['in this area: move: -1 card']", "only on terrain or permanent cards"),
        ("areas.moor.effects = ['move: -1 card by discarding this']", "needs a card"),
        ("cards.hex = { kind = 'curse' }", 'needs a "number"'),
    ],
)
def test_a_phrase_that_does_not_suit_its_place_is_refused(tmp_path, more, cause):
    assert cause in sim7c("run", ledge_with(tmp_path, more)).refusal


if __name__ == "__main__":
    text = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(_TABLE.sub(lambda _: reference_table(), text), encoding="utf-8")


def test_a_list_of_types_may_be_joined_by_a_word():
    assert parse_modifier("forbid swim, sail and climb").forbids == ("swim", "sail", "climb")
    assert parse_modifier("swim or sail: -1 card").types == ("swim", "sail")


def test_an_override_reads_one_need_for_each_player_count_without_brackets():
    changed = load(CASES / "ledge.toml", overrides=["cards.shore.actions.climb.need=3,4, 5,6"])
    assert changed.content.cards["shore"].actions["climb"].need == [3, 4, 5, 6]
