"""Parsing `--vary PATH=LO..HI`, which lists the values that `sweep` or `tune` may try."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sim7c import limits
from sim7c.content import paths
from sim7c.content.language.verbs import words_before_amount
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError

_VARY = re.compile(r"""((?:"[^"]*"|'[^']*'|[^="'])+?)\s*(\+?=)\s*(.+)""", re.DOTALL)
_WHOLE = r"[+-]?[0-9]{1,18}"
_RANGE = re.compile(rf"({_WHOLE})\s*(?:\.\.\.?|–|-)\s*({_WHOLE})(?:\s*:\s*([0-9]{{1,18}}))?")
_SYNTAX_HINT = "write PATH=LO..HI, PATH=LO..HI:STEP, PATH=A,B,C or PATH+=LO..HI"
_HARMFUL_KEYS = (
    "cost",
    "need",
    "price",
    "start_discards",
    "recovery_penalty",
    "save_interval",
    "trade_cost",
    "traitors",
)
_HARMFUL_VERBS = "|".join([*words_before_amount(harmful=True), "give up"])
_HARMFUL_PHRASE = re.compile(
    rf"(?:(?:{_HARMFUL_VERBS}) +[0-9]+|\+[0-9]+ +card|-[0-9]+ +(?!card))[^0-9]*$", re.IGNORECASE
)
_BEFORE_THRESHOLD = re.compile(r"([^\s:;<>=≥≤]+) *([<>=≥≤]+) *$")
_BEFORE_COUNTING = re.compile(r"\b(count|spend) +(\S+) +$", re.IGNORECASE)


@dataclass(frozen=True)
class Range:
    """One `--vary` argument: a path or glob, and the values to try for it.

    If `relative` is true, each value is added to the scenario's current one, and the result is never less than 0.
    """

    text: str
    pattern: str
    relative: bool
    values: Sequence[int | str]

    @classmethod
    def read(cls, text: str) -> "Range":
        """Parse one `--vary` argument, such as `rules.revivals=0..2`."""
        if len(text) > limits.OVERRIDE_LENGTH:
            raise InputError(f"{text[:200]}: longer than the limit of {limits.OVERRIDE_LENGTH:,} characters")
        match = _VARY.fullmatch(text.strip())
        if not match or match[1].endswith("-"):
            raise InputError(f"{text[:200]}: {_SYNTAX_HINT}")
        pattern, relative, listed = match[1], match[2] == "+=", match[3]
        values: Sequence[int | str]
        if span := _RANGE.fullmatch(listed):
            low, high, step = int(span[1]), int(span[2]), int(span[3] or 1)
            if low > high or not step:
                raise InputError(f"{text}: the range is empty (write the lower end first, and a step of 1 or more)")
            values = range(low, high + 1, step)
        else:
            words = [word.strip() for word in listed.split(",")]
            values = list(dict.fromkeys(int(word) if re.fullmatch(_WHOLE, word) else word for word in words))
            if ".." in listed or not all(words) or (relative and str in map(type, values)):
                raise InputError(f"{text}: cannot read the values: {_SYNTAX_HINT}, with whole numbers in a range")
        if len(values) > limits.VARIANTS:
            raise InputError(
                f"{text}: too large to finish: {len(values):,} values are more than the limit of {limits.VARIANTS:,} "
                "(narrow the range, or give a step as in 0..100:10)"
            )
        return cls(text, pattern, relative, values)

    @property
    def label(self) -> str:
        """The name of this range on a chart's axis and in a table's column heading."""
        return f"{self.pattern} +=" if self.relative else self.pattern

    @property
    def numeric(self) -> bool:
        """Whether every value in the range is a whole number."""
        return str not in map(type, self.values)

    def changes(self, scenario: Scenario) -> dict[int | str, tuple[str, ...]]:
        """Map each value of the range to the overrides that set it in this scenario."""
        if not self.relative:
            return {value: (f"{self.pattern}={value}",) for value in self.values}
        amounts = scenario.amounts(self.pattern).items()
        return {
            step: tuple(f"{path}={max(now + int(step), 0)}" for path, now in amounts if step) for step in self.values
        }

    def options(self, now: int) -> list[int]:
        """Return the whole numbers that the range allows, given that the scenario's current value is `now`."""
        if not self.numeric:
            raise InputError(f"{self.text}: only whole numbers can be tuned")
        return sorted({max(now + int(value), 0) if self.relative else int(value) for value in self.values})


def read_ranges(given: str | Iterable[str]) -> list[Range]:
    """Parse every `--vary` argument. Raise InputError if there are none."""
    ranges = [Range.read(str(text)) for text in ([given] if isinstance(given, str) else given)]
    if not ranges:
        raise InputError(f"vary: nothing is given to vary ({_SYNTAX_HINT})")
    return ranges


def require_distinct(scenario: Scenario, first: Range, second: Range) -> None:
    """Raise InputError if two ranges name the same value, because the second would overwrite the first."""
    tree = scenario.content.model_dump()
    first_paths, second_paths = (
        {entry for keys in paths.find(tree, varied.pattern) for entry in paths.entries(tree, keys)}
        for varied in (first, second)
    )
    if shared := first_paths & second_paths:
        raise InputError(f"vary: both ranges name {min(map(paths.dotted, shared))}; give two different values")


def more_is_harder(tree: dict[str, Any], path: str, clocks: Mapping[str, int] | None = None) -> bool:
    """Guess from its name whether raising the value at this path makes the game harder, as raising a cost does.

    Args:
        tree: The content as nested dictionaries.
        path: The path of a number, or of a phrase whose last number is meant.
        clocks: For each counter that does harm, 1 if it does so by rising and -1 if by falling.
    """
    keys = paths.find(tree, path)[0]
    if not paths.is_phrase(keys):
        return keys[-2 if isinstance(keys[-1], int) else -1] in (*_HARMFUL_KEYS, "curse")
    phrase, clocks = paths.value_at(tree, keys), clocks or {}
    before = phrase[: last.start(1)] if (last := paths.last_number(phrase)) else ""
    if threshold := _BEFORE_THRESHOLD.search(before):
        # If the number is the threshold of a harmful counter, the game is harder when the counter reaches it sooner. We
        # treat any other threshold as a requirement that the party must meet.
        return clocks[threshold[1]] < 0 if threshold[1] in clocks else threshold[2][0] not in "<≤"
    if change := _BEFORE_COUNTING.search(before):
        return (change[1].lower() == "count") == (clocks.get(change[2], -1) > 0)
    return before.lower().endswith("discarding ") or bool(_HARMFUL_PHRASE.search(phrase))
