"""The shipped cards keep the known counts, and say of everything else that it is ours."""

import re
from collections import Counter

import pytest

from sim7c.content import paths, survey
from sim7c.content.language.effects import walk
from sim7c.content.loading import load
from sim7c.content.readers.sources import shipped_curses

REPORTED_CURES = {"103": ("think", 1, 3, False), "104": ("heal", 2, 3, True), "107": ("play music", 1, 4, True)}
REPORTED_CURES["108"] = ("heal", 2, 4, True)


@pytest.fixture(scope="module")
def scenario():
    return load("+".join(shipped_curses()))


def faces(content, owner):
    skills = (card for card in content.cards.values() if card.kind == "skill" and card.owner == owner)
    return Counter(card.face for card in skills for _ in range(card.copies))


def copies(content, **keys):
    return sum(card.copies for card in content.cards.values() if all(getattr(card, k) == v for k, v in keys.items()))


def test_the_common_cards_bear_the_real_faces(scenario):
    real = {"*": 7, "**": 2, "***": 1, "*L": 5, "*R": 8, "L": 4, "R": 4, "*L7": 1, "L7": 2, "R7": 1}
    assert faces(scenario.content, None) == real
    assert scenario.content.deck.common == {"curse": 4}


def test_the_cards_keep_to_the_numbers_that_the_manual_reserves_for_them(scenario):
    """A new card with another number could join the stack of a card that a user has added."""
    reserved = {*range(1, 7), *range(10, 480), *range(500, 561), *range(600, 640), 998, 999}
    assert {int(card.number) for card in scenario.content.cards.values() if card.number} <= reserved


def test_each_character_has_an_ability_and_the_real_five_faces(scenario):
    characters = scenario.content.characters
    assert Counter("expansion" in character.tags for character in characters.values()) == {False: 7, True: 3}
    for name, character in characters.items():
        assert character.effects, name
        assert faces(scenario.content, name) == {"*L": 1, "*R": 1, "L": 1, "R7": 1, "LR": 1}, name


def test_every_skill_card_does_something(scenario):
    for name, card in scenario.content.cards.items():
        if card.face:
            assert card.effects or set(card.actions) - {"craft"}, name
            assert bool(card.durability) == ("craft" in card.actions), name


def test_food_states_and_advanced_skills_have_the_reported_counts(scenario):
    assert [copies(scenario.content, number=number) for number in ("001", "002")] == [16, 10]
    assert [copies(scenario.content, kind="state", number=str(number)) for number in range(100, 109)] == [5] * 9
    assert copies(scenario.content, kind="advanced") == 30


def test_the_reported_cures_are_kept(scenario):
    states = (one for one in survey.actions(scenario.content) if one.card and one.card.number in REPORTED_CURES)
    cures = {one.card.number: (one.type, one.action.cost, one.action.need, one.action.locked) for one in states}
    assert cures == REPORTED_CURES


def test_the_exploration_decks_have_the_reported_sizes(scenario):
    decks = {area: copies(scenario.content, area=area, number=None) for area in scenario.content.areas}
    assert (decks.pop("sky"), decks.pop("canal"), len(decks)) == (23, 17, 9)
    assert all(6 <= size <= 20 for size in decks.values()), decks


def test_the_base_curses_start_where_the_real_ones_do(scenario):
    real = {"voracious-goddess": "010", "bloody-hunt": "010", "offering-to-the-guardians": "123", "dark-chest": "048"}
    assert {name: scenario.content.curses[name].start for name in real} == real


def test_everything_shipped_is_called_a_stand_in(scenario):
    content = scenario.content
    for section in (content.cards, content.characters, content.areas, content.curses):
        assert [name for name, entry in section.items() if not entry.stand_in] == []


def amounts(node, keys=()):
    """The path of every number in a file, and of every effect phrase that holds an amount."""
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from amounts(child, (*keys, key))
    elif type(node) is int:
        yield keys
    elif isinstance(node, str) and keys[-2:-1] != ("requires",):
        found = re.findall(r"(?:recover|restore|discard|reveal|lose|learn|mastery) \d|[+-]\d+ \w", node)
        one_price = "by discarding" in node  # such a phrase cannot be split in two
        assert len(found) <= 1 + one_price, f"{keys}: a mark covers only the last amount of a phrase"
        if found:
            yield keys


def test_every_amount_is_marked_as_assumed_unless_it_is_reported(scenario):
    cures = {"frightened": "think", "injured": "heal", "terrified": "play-music", "poisoned": "heal"}
    reported = {f"cards.{state}.actions.{cure}.{key}" for state, cure in cures.items() for key in ("cost", "need")}
    reported |= {"cards.meat.durability", "cards.fish.durability"}
    given = {
        paths.dotted(keys)
        for source in scenario.provenance.sources
        for section in ("cards", "characters", "areas", "curses")
        for keys in amounts(source.body.get(section, {}), (section,))
        if keys[-1] != "copies" and keys[-2] != "banners"  # counts of cards, and the sum that leads to a card
    }
    assert given - {assumption.path for assumption in scenario.assumptions} == reported
    assert all(len(assumption.plausible) > 1 and assumption.why for assumption in scenario.assumptions)


def test_curse_files_share_no_new_card_number_or_action(scenario):
    owners = {}
    for source in scenario.provenance.sources[1:]:
        for name, card in source.body.get("cards", {}).items():
            claims = [(name, action) for action in card.get("actions", {})]
            claims += [(name, key) for key in card if key != "actions"]
            claims += [scenario.content.cards[name].key] if "number" in card else []
            for claim in claims:
                assert owners.setdefault(claim, source.label) == source.label, claim


def test_every_source_of_cards_is_used_up(scenario):
    """Food and prey come only from these sources, so no loop of saving, resting or hunting gains without end."""
    larder = {"001", "002", "004", "005", "006", "391", "392"}

    def feeds(effects):
        return any(
            effect.verb in ("recover", "restore") or (effect.verb in ("take", "reveal") and effect.number in larder)
            for effect in walk(effects)
        )

    sources = [one for one in survey.actions(scenario.content) if feeds(one.success + one.failure)]
    sources = [one for one in sources if one.card.number not in larder]
    assert len(sources) > 50
    for one in sources:
        counted = {effect.name for effect in one.success if effect.verb == "count"}
        spent = one.action.once or any(effect.verb in ("banish this", "gild") for effect in one.success)
        rationed = any(phrase.split()[:2] == [name, "<"] for name in counted for phrase in one.action.requires)
        assert one.card.banish or ((spent or rationed) and not feeds(one.failure)), one.keys
    for keys, card, effects in survey.effect_lists(scenario.content):
        if keys[-1] == "on_reveal" and feeds(effects):
            assert card.banish or card.number in larder, keys
