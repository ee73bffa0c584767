"""`sim7c.catalogue`: what is shipped, or what a scenario holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sim7c.content import paths, survey
from sim7c.content.language.schema import Mode
from sim7c.content.readers.sources import shipped_curses, shipped_examples
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.values import value_rows
from sim7c.errors import InputError, unknown
from sim7c.report import Result
from sim7c.report.geography import map_rows
from sim7c.report.results import data_frame

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
_OVERVIEW = ("curses", "modes", "agents", "characters")


@dataclass(frozen=True)
class Catalogue(Result):
    """Tables of content, by topic."""

    rows: dict[str, list[Row]]
    _scenario: Scenario | None = field(default=None, repr=False, compare=False)

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """A table for each topic."""
        return {topic: data_frame(rows) for topic, rows in self.rows.items()}

    @property
    def summary(self) -> "pd.DataFrame":
        """The table of the first topic."""
        return data_frame(next(iter(self.rows.values()), []))

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return dict(self.rows)

    def _inputs(self) -> Iterable[Scenario]:
        return [self._scenario] if self._scenario else []


def catalogue(
    scenario: ScenarioLike | None = None,
    *,
    topics: str | Sequence[str] = _OVERVIEW,
    overrides: Iterable[str] = (),
) -> Catalogue:
    """List a scenario's content, or all that is shipped.

    The topics are curses, goals, modes, agents, characters, cards, actions, rules, assumptions, values and map.
    """
    asked = [topic.strip() for text in ([topics] if isinstance(topics, str) else topics) for topic in text.split(",")]
    for topic in asked:
        if topic not in _TOPICS:
            raise InputError(f"topic: {unknown('topic', topic, _TOPICS)}")
    loaded = load("+".join(shipped_curses()) or "base" if scenario is None else scenario, overrides=overrides)
    rows = {topic: _TOPICS[topic](loaded) for topic in asked}
    if scenario is None and "curses" in rows:
        rows["examples"] = [row for name in shipped_examples() for row in _curses(load(name))]
    return Catalogue(rows, loaded)


def _assumptions(scenario: Scenario) -> list[Row]:
    return [
        {"path": one.path, "value": one.value, "plausible": one.plausible_text, "why": one.why}
        for one in scenario.assumptions
    ]


def _curses(scenario: Scenario) -> list[Row]:
    return [
        {"id": key, "name": one.name or key, "start": one.start, "goals": len(one.route), "stand_in": one.stand_in}
        for key, one in scenario.content.curses.items()
    ]


def _goals(scenario: Scenario) -> list[Row]:
    content = scenario.content
    return [
        {"curse": curse, "step": step, "goal": goal, "number": content.cards[goal.partition(".")[0]].key}
        for curse in scenario.curses
        for step, goal in enumerate(content.curses[curse].route, 1)
    ]


def _modes(scenario: Scenario) -> list[Row]:
    return [
        {"id": key, "effect": _effect_of(mode), "stand_in": mode.stand_in}
        for key, mode in scenario.content.modes.items()
    ]


def _effect_of(mode: Mode) -> str:
    parts = {
        "revivals without limit": mode.endless,
        f"{mode.revivals} revival{'s' * (mode.revivals > 1)}": mode.revivals,
        "adds " + ", ".join(f"{copies} of {face}" for face, copies in mode.deck.items()): mode.deck,
        f"{mode.start_discards} discards at the start": mode.start_discards,
        f"each recovery returns {mode.recovery_penalty} fewer": mode.recovery_penalty,
        f"a traitor on {mode.traitors} of {mode.fates} Fate cards": mode.fates,
        f"{mode.min_players} or more players": mode.min_players > 1,
    }
    return "; ".join(words for words, applies in parts.items() if applies) or "none"


def _agents(scenario: Scenario) -> list[Row]:
    return [{"id": key, "policy": agent.policy} for key, agent in scenario.content.agents.items()]


def _characters(scenario: Scenario) -> list[Row]:
    return [
        {
            "id": key,
            "name": one.name or key,
            "ability": "; ".join([*one.effects, *one.actions]),
            "stand_in": one.stand_in,
        }
        for key, one in scenario.content.characters.items()
    ]


def _cards(scenario: Scenario) -> list[Row]:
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


def _actions(scenario: Scenario) -> list[Row]:
    return [
        {
            "path": paths.dotted(placed.keys),
            "type": placed.type,
            "cost": placed.action.cost,
            "need": placed.action.need,
            "locked": placed.action.locked,
            "stand_in": _owner_stands_in(scenario, placed.keys),
        }
        for placed in survey.actions(scenario.content)
    ]


def _owner_stands_in(scenario: Scenario, keys: paths.Keys) -> bool:
    return bool(getattr(scenario.content, str(keys[0]))[keys[1]].stand_in)


def _rules(scenario: Scenario) -> list[Row]:
    assumed = {one.path.split(".")[1] for one in scenario.assumptions if one.path.startswith("rules.")}
    rules = scenario.content.rules.model_dump()
    return [{"path": f"rules.{key}", "value": value, "assumed": key in assumed} for key, value in rules.items()]


_TOPICS: dict[str, Callable[[Scenario], list[Row]]] = {
    "curses": _curses,
    "goals": _goals,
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
