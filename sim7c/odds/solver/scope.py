"""Checking that the exact solver supports a scenario.

The scenario must have a single terrain, whose actions affect only the deck, the counters and the curses.
"""

from collections.abc import Iterable, Iterator

from sim7c.content import survey
from sim7c.content.language.effects import Condition, Effect, parse_condition, parse_effects, walk
from sim7c.content.language.schema import Mode
from sim7c.content.language.verbs import Trait, verbs_with
from sim7c.content.paths import Keys
from sim7c.content.scenario import Scenario
from sim7c.content.survey import PlacedAction
from sim7c.errors import InputError

_VERBS = verbs_with(Trait.SOLVABLE) | {"if", "else", "everyone"}
_CONDITIONS = {"any": 'a condition with "or"', "all": 'a condition with "and"', "versus": "one value against another"}
_Objection = tuple[Keys, str]


def solvable_actions(scenario: Scenario, players: int, mode: Mode) -> list[PlacedAction]:
    """Return the actions of the starting terrain, after checking that the exact solver supports the scenario.

    Raises:
        InputError: The scenario uses something that the solver does not support. The message names the first such
            thing.
    """
    if scenario.position:
        raise InputError(f"{scenario.provenance.position}: the solver starts from the beginning, and takes no position")
    content = scenario.content
    start = min(content.curses[curse].start for curse in scenario.curses)
    terrains = [name for name, card in survey.cards_in_box(content).items() if card.key == start]
    card = content.cards[terrains[0]]
    actions = [
        survey.placed(content, ("cards", terrains[0], "actions", key), action, card)
        for key, action in card.actions.items()
    ]
    objections = [*_on_the_map(scenario, terrains), *_on_the_party(scenario, players, mode), *_on_actions(actions)]
    for curse in scenario.curses:
        objections += _on_effects(("curses", curse, "setup"), parse_effects(content.curses[curse].setup))
    if objections:
        keys, cause = objections[0]
        scope = "it solves scenarios on one terrain whose decision is how many cards to draw, and `run` plays any"
        raise InputError(scenario.fault(keys, f"the solver cannot weigh {cause} ({scope})"))
    return actions


def _on_the_map(scenario: Scenario, terrains: list[str]) -> Iterator[_Objection]:
    if len(terrains) > 1:
        yield ("cards", terrains[1], "number"), "a second card with the starting number"
    for key in ("arrows", "events", "on_reveal", "effects", "wind"):
        if getattr(scenario.content.cards[terrains[0]], key):
            yield ("cards", terrains[0], key), f'a terrain with "{key}"'
    area = scenario.content.cards[terrains[0]].area
    if area and scenario.content.areas[area].forbids:
        yield ("areas", area, "forbids"), "an area that forbids actions"
    if area and scenario.content.areas[area].effects:
        yield ("areas", area, "effects"), "an area with lasting effects"


def _on_the_party(scenario: Scenario, players: int, mode: Mode) -> Iterator[_Objection]:
    content = scenario.content
    cards = survey.cards_in_box(content)
    for name in survey.characters_in_box(content):
        character = content.characters[name]
        if character.effects or character.actions or any(card.owner == name for card in cards.values()):
            yield ("characters", name), "characters with abilities or cards of their own, which include = [] leaves out"
    if content.rules.limits_for(players).skill_hand:
        yield ("rules", "skill_hand"), "which cards to keep, so it must be 0"
    if players > 1 and content.rules.paranoia and any(card.key == content.rules.paranoid for card in cards.values()):
        yield ("rules", "paranoia"), "the Paranoid State, so it must be false"
    if content.rules.strain:
        yield ("rules", "strain"), "a strain, so it must be 0"
    if content.schedule:
        yield ("schedule",), "players who leave or join"
    if mode.fates:
        yield ("modes", next(name for name in mode.name.split("+") if content.modes[name].fates)), "a traitor"


def _on_actions(actions: Iterable[PlacedAction]) -> Iterator[_Objection]:
    for placed in actions:
        for key in ("mandatory", "discounts", "direction", "section", "secret"):
            if getattr(placed.action, key):
                yield (*placed.keys, key), f'an action with "{key}"'
        for condition in map(parse_condition, placed.action.requires):
            yield from _on_condition((*placed.keys, "requires"), condition)
            if (condition.test, condition.name) == ("compare", "successes"):
                yield (*placed.keys, "requires"), "the successes of an earlier action"
        yield from _on_effects((*placed.keys, "success"), placed.success)
        yield from _on_effects((*placed.keys, "failure"), placed.failure)


def _on_effects(keys: Keys, effects: Iterable[Effect]) -> Iterator[_Objection]:
    for effect in walk(effects):
        if effect.verb not in _VERBS:
            yield keys, f'the effect "{effect.verb}"'
        if effect.per:
            yield keys, 'an effect with "per"'
        if effect.condition:
            yield from _on_condition(keys, effect.condition)


def _on_condition(keys: Keys, condition: Condition) -> Iterator[_Objection]:
    if condition.test not in ("compare", "playing"):
        yield keys, _CONDITIONS.get(condition.test, f'the condition "{condition.test}"')
