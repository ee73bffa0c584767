"""How much of what is played stands in for content that is not public. Every output says so."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sim7c.content import setup, survey
from sim7c.content.assumptions import Assumption
from sim7c.content.paths import Keys, dotted
from sim7c.content.scenario import Scenario


@dataclass(frozen=True)
class StandIns:
    """The stand-ins and assumed values on which a result rests."""

    curses: tuple[str, ...] = ()
    modes: tuple[str, ...] = ()
    cards: int = 0  # different cards and characters
    assumed_values: int = 0

    @property
    def used(self) -> bool:
        """True if any curse, mode or card is a stand-in."""
        return bool(self.curses or self.modes or self.cards)

    @property
    def caveat(self) -> str:
        """What a reader must know, in a sentence or two."""
        parts = [
            f"the {noun}{'s' * (len(names) > 1)} {', '.join(names)}"
            for noun, names in (("curse", self.curses), ("mode", self.modes))
            if names
        ]
        parts += [f"{self.cards:,} card{'s' * (self.cards > 1)}"] if self.cards else []
        if not parts:
            return f"No stand-in cards, curses or modes; {self._assumed}."
        return (
            f"Rests on stand-ins for content that is not public ({'; '.join(parts)}), and {self._assumed}. "
            "Its rates compare options and are no forecast for the boxed game."
        )

    @property
    def footnote(self) -> str:
        """The caveat in short, for a figure."""
        if self.used:
            return "Stand-in content: no forecast for the boxed game."
        return f"No stand-in content; {self._assumed}." if self.assumed_values else "No stand-in content."

    @property
    def _assumed(self) -> str:
        return f"{self.assumed_values:,} value{' is' if self.assumed_values == 1 else 's are'} assumed"

    def __or__(self, other: "StandIns") -> "StandIns":
        """Combine the stand-ins of two results. They share most cards, so the larger count is kept."""
        return StandIns(
            tuple(dict.fromkeys(self.curses + other.curses)),
            tuple(dict.fromkeys(self.modes + other.modes)),
            max(self.cards, other.cards),
            max(self.assumed_values, other.assumed_values),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the keys that `--json` prints under `stand_ins`."""
        return {
            "used": self.used,
            "curses": list(self.curses),
            "modes": list(self.modes),
            "cards": self.cards,
            "assumed_values": self.assumed_values,
            "note": self.caveat,
        }


def stand_ins(scenario: Scenario, modes: Iterable[str] = ()) -> StandIns:
    """Return the stand-ins of a scenario, when it is played in these modes."""
    content, modes = scenario.content, list(modes)
    cards = sum(card.stand_in for card in survey.cards_in_box(content).values())
    return StandIns(
        tuple(curse for curse in scenario.curses if content.curses[curse].stand_in),
        tuple(name for name in _mode_names(scenario, modes) if content.modes[name].stand_in),
        cards + sum(content.characters[name].stand_in for name in survey.characters_in_box(content)),
        len(assumptions_in_play(scenario, modes)),
    )


def assumptions_in_play(scenario: Scenario, modes: Iterable[str] = ()) -> list[Assumption]:
    """The assumed values, less those of modes that are not played and of cards and characters that are left out."""
    content = scenario.content
    absent: list[Keys] = [("modes", name) for name in content.modes.keys() - _mode_names(scenario, modes)]
    absent += [("cards", name) for name in content.cards.keys() - survey.cards_in_box(content)]
    absent += [("characters", name) for name in content.characters.keys() - survey.characters_in_box(content)]
    prefixes = tuple(f"{dotted(keys)}." for keys in absent)
    return [one for one in scenario.assumptions if not one.path.startswith(prefixes)]


def _mode_names(scenario: Scenario, modes: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for text in modes for name in setup.mode_names(scenario.content, text)))
