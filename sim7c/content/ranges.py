"""`--vary PATH=LO..HI`: the values that a sweep or a tuning may try."""

import re
from collections.abc import Iterable, Sequence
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
_FORMS = "write PATH=LO..HI, PATH=LO..HI:STEP, PATH=A,B,C or PATH+=LO..HI"
_BURDENS = ("cost", "need", "price", "start_discards", "recovery_penalty", "save_interval", "trade_cost", "traitors")
_TOLLS = "|".join([*words_before_amount(harmful=True), "give up"])
_BURDEN = re.compile(rf"(?:(?:{_TOLLS}) +[0-9]+|\+[0-9]+ +card|-[0-9]+ +(?!card))[^0-9]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Range:
    """A path or glob, and its values. Relative ones are added to what the content has, and stop at 0."""

    text: str
    pattern: str
    relative: bool
    values: Sequence[int | str]

    @classmethod
    def read(cls, text: str) -> "Range":
        """One `--vary`."""
        if len(text) > limits.OVERRIDE_LENGTH:
            raise InputError(f"{text[:200]}: longer than the limit of {limits.OVERRIDE_LENGTH:,} characters")
        match = _VARY.fullmatch(text.strip())
        if not match or match[1].endswith("-"):
            raise InputError(f"{text[:200]}: {_FORMS}")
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
                raise InputError(f"{text}: cannot read the values: {_FORMS}, with whole numbers in a range")
        if len(values) > limits.VARIANTS:
            raise InputError(
                f"{text}: too large to finish: {len(values):,} values are more than the limit of {limits.VARIANTS:,} "
                "(narrow the range, or give a step as in 0..100:10)"
            )
        return cls(text, pattern, relative, values)

    @property
    def label(self) -> str:
        """The name of its axis and its column."""
        return f"{self.pattern} +=" if self.relative else self.pattern

    @property
    def numeric(self) -> bool:
        """Whether every value is a whole number."""
        return str not in map(type, self.values)

    def changes(self, scenario: Scenario) -> dict[int | str, tuple[str, ...]]:
        """Return the overrides that give each value."""
        if not self.relative:
            return {value: (f"{self.pattern}={value}",) for value in self.values}
        amounts = scenario.amounts(self.pattern).items()
        return {
            step: tuple(f"{path}={max(now + int(step), 0)}" for path, now in amounts if step) for step in self.values
        }

    def options(self, now: int) -> list[int]:
        """Return the whole numbers that it allows for a value which is `now`."""
        if not self.numeric:
            raise InputError(f"{self.text}: only whole numbers can be tuned")
        return sorted({max(now + int(value), 0) if self.relative else int(value) for value in self.values})


def read_ranges(given: str | Iterable[str]) -> list[Range]:
    """Parse every `--vary`. Raises InputError if there is none."""
    ranges = [Range.read(str(text)) for text in ([given] if isinstance(given, str) else given)]
    if not ranges:
        raise InputError(f"vary: nothing is given to vary ({_FORMS})")
    return ranges


def require_distinct(scenario: Scenario, first: Range, second: Range) -> None:
    """Refuse two ranges of which one would undo the other."""
    tree = scenario.content.model_dump()
    ones, others = (
        {entry for keys in paths.find(tree, one.pattern) for entry in paths.entries(tree, keys)}
        for one in (first, second)
    )
    if shared := ones & others:
        raise InputError(f"vary: both ranges name {min(map(paths.dotted, shared))}; give two different values")


def more_is_harder(tree: dict[str, Any], path: str) -> bool:
    """Return a guess from the value's name, for choosing what to try first: true of a cost, false of a recovery."""
    keys = paths.find(tree, path)[0]
    if paths.is_phrase(keys):
        return bool(_BURDEN.search(paths.value_at(tree, keys)))
    return keys[-2 if isinstance(keys[-1], int) else -1] in (*_BURDENS, "curse")
