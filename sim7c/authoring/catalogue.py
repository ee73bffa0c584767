"""`sim7c.catalogue`: listing the built-in content, or the content of a scenario."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sim7c.content import paths, survey
from sim7c.content.language.schema import Mode
from sim7c.content.loading import load
from sim7c.content.readers.sources import shipped_curses, shipped_examples
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.values import value_rows
from sim7c.errors import InputError, unknown
from sim7c.report import DATA, Document, Element, Paragraph, Result, TextTable, data_frame
from sim7c.report.geography import map_rows, steps_along
from sim7c.runner import texts
from sim7c.words import counted, value_text

if TYPE_CHECKING:
    import pandas as pd

_Records = list[dict[str, Any]]  # the rows of one topic, as `--json` prints them


@dataclass(frozen=True)
class Catalogue(Result):
    """Tables that list a scenario's content.

    Attributes:
        rows: For each topic, a list of its rows as dictionaries.
    """

    ENDINGS = DATA

    rows: dict[str, _Records]
    _scenario: Scenario = field(repr=False, compare=False)

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """A DataFrame for each topic."""
        return {topic: data_frame(rows) for topic, rows in self.rows.items()}

    @property
    def summary(self) -> "pd.DataFrame":
        """The table of the first topic."""
        return data_frame(next(iter(self.rows.values()), []))

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return dict(self.rows)

    def steps_along(self, terrains: Sequence[str]) -> list[tuple[str, str]]:
        """Work out which cards to join with a line, to draw a party's path on the scenario's map.

        Args:
            terrains: The numbers of the terrains that the party explores, in order. Other entries are ignored, so this
                may be the `route` of a row of `ways`.

        Returns:
            Pairs of the numbers of neighbouring cards. They include any obstacles that lie between the terrains.

        Example:
            >>> sim7c.catalogue("first-island", topics="map").steps_along(["010", "009"])
            [('010', '009')]
        """
        return list(steps_along(self._scenario, terrains))

    def _document(self) -> Document:
        has_stand_ins = any(row.get("stand_in") for rows in self.rows.values() for row in rows)
        closing = ["A stand-in is our own invention, in place of content that is not public."] if has_stand_ins else []
        return Document("Content", [], [_table(topic, rows) for topic, rows in self.rows.items()], closing=closing)

    def _inputs(self) -> Iterable[Scenario]:
        return [self._scenario]


def catalogue(
    scenario: ScenarioLike | None = None,
    *,
    topics: str | Sequence[str] = ("curses", "modes", "agents", "characters"),
    overrides: Iterable[str] = (),
) -> Catalogue:
    """List the content of a scenario, or all of the built-in content.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`. By default all built-in curses are listed.
        topics: What to list, out of curses, goals, ways, modes, agents, characters, cards, actions, rules,
            assumptions, values and map.
        overrides: Changes to make to the content first, each written as `PATH=VALUE`.

    Returns:
        A table for each topic.

    Example:
        >>> "easy" in set(sim7c.catalogue(topics="modes").summary["id"])
        True
    """
    asked = [topic.strip() for text in texts(topics) for topic in text.split(",")]
    for topic in asked:
        if topic not in _TOPICS:
            raise InputError(f"topic: {unknown('topic', topic, _TOPICS)}")
    loaded = load("+".join(shipped_curses()) or "base" if scenario is None else scenario, overrides=overrides)
    rows = {topic: _TOPICS[topic](loaded) for topic in asked}
    if scenario is None and "curses" in rows:
        rows["examples"] = [row for name in shipped_examples() for row in _curses(load(name))]
    return Catalogue(rows, loaded)


def _table(topic: str, rows: _Records) -> Element:
    """Format one topic's rows as a table, or say that it has none."""
    if not rows:
        return Paragraph(f"No {topic}.")
    entries = [[value_text(value) for value in row.values()] for row in rows]
    return TextTable(topic.capitalize(), "", [key.replace("_", "-") for key in rows[0]], entries, left=len(rows[0]))


def _assumptions(scenario: Scenario) -> _Records:
    return [
        {"path": assumed.path, "value": assumed.value, "plausible": assumed.plausible_text, "why": assumed.why}
        for assumed in scenario.assumptions
    ]


def _curses(scenario: Scenario) -> _Records:
    return [
        {
            "id": key,
            "name": curse.name or key,
            "start": curse.start,
            "goals": len(curse.goals),
            "stand_in": curse.stand_in,
        }
        for key, curse in scenario.content.curses.items()
    ]


def _goals(scenario: Scenario) -> _Records:
    content = scenario.content
    return [
        {"curse": curse, "step": step, "goal": goal, "number": content.cards[goal.partition(".")[0]].key}
        for curse in scenario.curses
        for step, goal in enumerate(content.curses[curse].goals, 1)
    ]


def _ways(scenario: Scenario) -> _Records:
    """Return a row for each curse's own `route` and `avoid` lists, if it has any, and for each entry of its `ways`."""
    return [
        {"curse": curse, "way": "".join(map(str, keys[3:])), "route": directions.route, "avoid": directions.avoid}
        for curse in scenario.curses
        for keys, directions in survey.directions(scenario.content, curse)
        if directions.route or directions.avoid or keys[3:]
    ]


def _modes(scenario: Scenario) -> _Records:
    return [
        {"id": key, "effect": _effect_of(mode), "stand_in": mode.stand_in}
        for key, mode in scenario.content.modes.items()
    ]


def _effect_of(mode: Mode) -> str:
    """Describe how a mode changes the rules."""
    parts = {
        "revivals without limit": mode.endless,
        counted(mode.revivals, "revival"): mode.revivals,
        "adds " + ", ".join(f"{copies} of {face}" for face, copies in mode.deck.items()): mode.deck,
        f"{mode.start_discards} discards at the start": mode.start_discards,
        f"each recovery returns {mode.recovery_penalty} fewer": mode.recovery_penalty,
        f"a traitor on {mode.traitors} of {mode.fates} Fate cards": mode.fates,
        f"{mode.min_players} or more players": mode.min_players > 1,
    }
    return "; ".join(words for words, applies in parts.items() if applies) or "none"


def _agents(scenario: Scenario) -> _Records:
    return [{"id": key, "policy": agent.policy} for key, agent in scenario.content.agents.items()]


def _characters(scenario: Scenario) -> _Records:
    return [
        {
            "id": key,
            "name": character.name or key,
            "ability": "; ".join([*character.effects, *character.actions]),
            "stand_in": character.stand_in,
        }
        for key, character in scenario.content.characters.items()
    ]


def _cards(scenario: Scenario) -> _Records:
    return [
        {
            "id": key,
            "name": card.name or key,
            "kind": card.kind,
            "number": card.key,
            "area": card.area or "",
            "face": card.face or "",
            "copies": card.copies,
            "stand_in": card.stand_in,
        }
        for key, card in scenario.content.cards.items()
    ]


def _actions(scenario: Scenario) -> _Records:
    return [
        {
            "path": paths.dotted(placed.keys),
            "type": placed.type,
            "cost": placed.action.cost,
            "need": placed.action.need,
            "locked": placed.action.locked,
            "stand_in": getattr(scenario.content, str(placed.keys[0]))[placed.keys[1]].stand_in,
        }
        for placed in survey.actions(scenario.content)
    ]


def _rules(scenario: Scenario) -> _Records:
    assumed = {value.path.split(".")[1] for value in scenario.assumptions if value.path.startswith("rules.")}
    rules = scenario.content.rules.model_dump()
    return [{"path": f"rules.{key}", "value": value, "assumed": key in assumed} for key, value in rules.items()]


_TOPICS: dict[str, Callable[[Scenario], _Records]] = {
    "curses": _curses,
    "goals": _goals,
    "ways": _ways,
    "modes": _modes,
    "agents": _agents,
    "characters": _characters,
    "cards": _cards,
    "actions": _actions,
    "rules": _rules,
    "assumptions": _assumptions,
    "values": value_rows,
    "map": map_rows,
}
