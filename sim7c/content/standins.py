"""Counting the stand-ins and assumed values that a result depends on, so that every output can state them.

A stand-in is a card, curse or mode that we invented because the real one's text is not public.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sim7c.content import setup, survey
from sim7c.content.assumptions import Assumption
from sim7c.content.paths import Keys, dotted
from sim7c.content.scenario import Scenario
from sim7c.words import counted


@dataclass(frozen=True)
class StandIns:
    """The invented content (stand-ins) and the assumed values that a result depends on."""

    curses: tuple[str, ...] = ()
    modes: tuple[str, ...] = ()
    cards: int = 0  # The number of distinct cards and characters that are stand-ins.
    assumed_values: int = 0

    @property
    def used(self) -> bool:
        """Whether any curse, mode or card in play is a stand-in."""
        return bool(self.curses or self.modes or self.cards)

    @property
    def caveat(self) -> str:
        """One or two sentences that tell the reader which stand-ins and assumed values the result depends on."""
        parts = [
            f"the {noun}{'s' if len(names) > 1 else ''} {', '.join(names)}"
            for noun, names in (("curse", self.curses), ("mode", self.modes))
            if names
        ]
        parts += [counted(self.cards, "card")] if self.cards else []
        if not parts:
            return f"No stand-in cards, curses or modes; {self._assumed}."
        return (
            f"Rests on stand-ins for content that is not public ({'; '.join(parts)}), and {self._assumed}. "
            "Its rates compare options and are no forecast for the boxed game."
        )

    @property
    def footnote(self) -> str:
        """A shorter form of `caveat` that fits below a chart."""
        if self.used:
            return "Stand-in content: no forecast for the boxed game."
        return f"No stand-in content; {self._assumed}." if self.assumed_values else "No stand-in content."

    @property
    def _assumed(self) -> str:
        return f"{self.assumed_values:,} value{' is' if self.assumed_values == 1 else 's are'} assumed"

    def __or__(self, other: "StandIns") -> "StandIns":
        """Combine the stand-ins of two results. They usually share most cards, so we keep the larger counts."""
        return StandIns(
            tuple(dict.fromkeys(self.curses + other.curses)),
            tuple(dict.fromkeys(self.modes + other.modes)),
            max(self.cards, other.cards),
            max(self.assumed_values, other.assumed_values),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the dictionary that `--json` prints under the key `stand_ins`."""
        return {
            "used": self.used,
            "curses": list(self.curses),
            "modes": list(self.modes),
            "cards": self.cards,
            "assumed_values": self.assumed_values,
            "note": self.caveat,
        }


def stand_ins(scenario: Scenario, modes: Iterable[str] = ()) -> StandIns:
    """Return the stand-ins and the number of assumed values that matter when a scenario is played in these modes."""
    content, modes = scenario.content, list(modes)
    cards = sum(card.stand_in for card in survey.cards_in_box(content).values())
    return StandIns(
        tuple(curse for curse in scenario.curses if content.curses[curse].stand_in),
        tuple(name for name in _mode_names(scenario, modes) if content.modes[name].stand_in),
        cards + sum(content.characters[name].stand_in for name in survey.characters_in_box(content)),
        len(assumptions_in_play(scenario, modes)),
    )


def assumptions_in_play(scenario: Scenario, modes: Iterable[str] = ()) -> list[Assumption]:
    """Return the assumed values, except those of unplayed modes and of cards and characters that are left out."""
    content = scenario.content
    absent: list[Keys] = [("modes", name) for name in content.modes.keys() - _mode_names(scenario, modes)]
    absent += [("cards", name) for name in content.cards.keys() - survey.cards_in_box(content)]
    absent += [("characters", name) for name in content.characters.keys() - survey.characters_in_box(content)]
    prefixes = tuple(f"{dotted(keys)}." for keys in absent)
    return [assumption for assumption in scenario.assumptions if not assumption.path.startswith(prefixes)]


def _mode_names(scenario: Scenario, modes: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for text in modes for name in setup.mode_names(scenario.content, text)))
