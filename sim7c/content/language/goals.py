"""Parsing design goals such as `steady wins 55-65% at every player count`. docs/content.md lists the forms."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal

from sim7c import limits
from sim7c.errors import InputError

Subject = Literal["wins", "margin", "length", "stalls", "stage", "terrain", "early", "equal", "cards", "ways"]

EVERY_COUNT = (1, 2, 3, 4)
NARROWEST_RATE = 0.001
_NUMBER = r"[-+]?(?:[0-9]{1,7}(?:\.[0-9]{1,9})?|\.[0-9]{1,9}) ?%?"
_BAND = re.compile(rf"(?:between |from )?({_NUMBER}) ?(?:\.\.|[-–]|to|and) ?({_NUMBER})")
_BOUND = re.compile(rf"(at least |at most |about )?({_NUMBER})")
_EVERY = re.compile(r"\b(?:at|for|with) (?:every|each|all|any) player counts?\b", re.IGNORECASE)
_COUNTS = re.compile(r"\b(?:(?:at|for|with) ([1-5])(?: ?(?:[-–]|to) ?([1-5]))? players?|solo)\b", re.IGNORECASE)
_MODE = re.compile(r"\bin (\S+) mode\b", re.IGNORECASE)
_FOR_AGENT = re.compile(r"\bfor (\S+)$", re.IGNORECASE)
_FIGURE = re.compile(
    r"(?:(\S+) )??(?:has a )?(wins|stalls|margin|length)(?: of)? (.+?)(?: actions| points)?", re.IGNORECASE
)
_PLACE = re.compile(rf"no (stage|terrain) has (?:over|more than) ({_NUMBER}) of (?:the )?losses")
_EARLY = re.compile(r"(.+?) of (?:the )?losses (?:come |are )?in the first half(?: of the route)?")
_EQUAL = re.compile(rf"equal difficulty(?: within ({_NUMBER})(?: points?)?)?")
_WAYS = re.compile(rf"at least ([0-9]{{1,2}}) ways (?:are )?within ({_NUMBER}) points? of the best")
_CARDS = re.compile(r"no (dead|dominant)(?: or (dead|dominant))? cards?")
# The default tolerance of the balance target "equal difficulty": the largest allowed difference between the margins of
# two player counts. A margin is how many more cards could be discarded, for every 100 drawn, before half of the games
# are lost.
_EQUAL_WITHIN = 3.0
_EXAMPLES = (
    '"steady wins 55-65%", "margin 10 to 20", "length at most 90", "equal difficulty", '
    '"no stage has over 40% of the losses", "at least 20% of the losses in the first half", "stalls at most 0.1%", '
    '"at least 2 ways within 5 points of the best" or "no dead or dominant card"'
)


@dataclass(frozen=True)
class Goal:
    """A design goal: a statistic of the games, such as the win rate, and the range in which it should lie.

    If `low` equals `high`, the goal is a single target value and a default tolerance applies around it.
    """

    text: str
    subject: Subject
    low: float = -math.inf
    high: float = math.inf
    # For a balance target about cards, the verdicts that no card may get: "dead" (the card is worth almost nothing) or
    # "dominant" (it is worth far more than a typical card).
    flags: tuple[str, ...] = ()
    # The N of the balance target "at least N ways within 5 points of the best". A way is one plan for playing a curse.
    # It counts toward N if its win rate is at most `high` below the best way's.
    ways: int = 0
    agent: str = ""  # The scripted player that this balance target applies to. Empty means all.
    mode: str = ""  # The game mode that this balance target applies to. Empty means every mode that is played.
    players: tuple[int, ...] = ()  # The player counts that this balance target applies to. Empty means all.


def parse_goal(text: str) -> Goal:
    """Parse one design goal. Raise InputError if the text does not have any of the supported forms."""
    if len(text) > limits.PHRASE_LENGTH:
        raise InputError(f"a goal is longer than the limit of {limits.PHRASE_LENGTH} characters")
    text = " ".join(text.split()).rstrip(".")
    counts, mode = _COUNTS.search(text), _MODE.search(text)
    players: tuple[int, ...] = EVERY_COUNT if _EVERY.search(text) else ()
    if counts:
        players = tuple(range(int(counts[1] or 1), int(counts[2] or counts[1] or 1) + 1))
        if not players:
            raise InputError(f'"{text}": write the smaller player count first')
    rest = " ".join(_MODE.sub("", _COUNTS.sub("", _EVERY.sub("", text), count=1), count=1).split())
    agent = _FOR_AGENT.search(rest)
    try:
        goal = _unqualified_goal(_FOR_AGENT.sub("", rest).strip(" ,"))
    except InputError as error:
        raise InputError(f'"{text}": {error}') from None
    if goal.subject == "equal" and len(players := players or EVERY_COUNT) < 2:
        raise InputError(f'"{text}": equal difficulty needs two player counts or more')
    where = {"agent": agent[1] if agent else goal.agent, "mode": mode[1] if mode else ""}
    return replace(goal, text=text, agent=where["agent"], mode=where["mode"], players=players)


def _unqualified_goal(text: str) -> Goal:
    """Parse the core of a balance target, such as `wins 55-65%` or `length at most 90`.

    The caller has already removed any player count, mode and trailing `for AGENT` from the text.
    """
    plain = text.lower()
    if match := _PLACE.fullmatch(plain):
        return Goal(text, "stage" if match[1] == "stage" else "terrain", high=parse_rate(match[2]))
    if match := _EARLY.fullmatch(plain):
        return Goal(text, "early", *parse_bounds(match[1], rates=True))
    if match := _EQUAL.fullmatch(plain):
        within = _amount(match[1]) if match[1] else _EQUAL_WITHIN
        if within < limits.MARGIN_PRECISION:
            raise InputError(f"the margins cannot be held closer than {limits.MARGIN_PRECISION} points")
        return Goal(text, "equal", -within, within)
    if match := _WAYS.fullmatch(plain):
        if int(match[1]) < 2 or not 1 <= _amount(match[2]) <= 99:
            raise InputError("ask for 2 ways or more, within 1 to 99 points of win rate")
        return Goal(text, "ways", high=_amount(match[2]) / 100, ways=int(match[1]))
    if match := _CARDS.fullmatch(plain):
        return Goal(text, "cards", high=0, flags=tuple(dict.fromkeys(filter(None, match.groups()))))
    if match := _FIGURE.fullmatch(text):
        subjects: dict[str, Subject] = {"wins": "wins", "stalls": "stalls", "margin": "margin", "length": "length"}
        subject = subjects[match[2].lower()]
        low, high = parse_bounds(match[3], rates=subject in ("wins", "stalls"))
        if subject == "length" and min(high, abs(low), low if low > -math.inf else 1) <= 0:
            raise InputError("a length is a number of actions, above 0")
        return Goal(text, subject, low, high, agent=match[1] or "")
    raise InputError(f"not a goal (write one such as {_EXAMPLES})")


def parse_bounds(text: str, *, rates: bool) -> tuple[float, float]:
    """Parse `A`, `A to B`, `at least A` or `at most B`, and return the lower and the upper bound.

    A missing bound is infinite. If `rates` is true, the numbers are rates such as `0.6` or `60%`.
    """
    read, text = parse_rate if rates else _amount, " ".join(text.lower().split())
    if band := _BAND.fullmatch(text):
        in_percent = rates and band[2].endswith("%") and not band[1].endswith("%")
        low, high = read(band[1].strip() + ("%" if in_percent else "")), read(band[2])
        if high - low < 2 * (NARROWEST_RATE if rates else limits.MARGIN_PRECISION):
            example = "0.55..0.65" if rates else "10 to 20"
            raise InputError(f"the band {text} is empty or too narrow (write the lower end first: {example})")
        return low, high
    bound = _BOUND.fullmatch(text)
    side, value = (bound[1] or "", read(bound[2])) if bound else ("", read(text))
    return -math.inf if side == "at most " else value, math.inf if side == "at least " else value


def parse_rate(text: str) -> float:
    """Parse a rate that is written as `0.6` or `60%`, and return it as a number from 0 to 1."""
    try:
        rate = float(text.strip().removesuffix("%")) / (100 if text.strip().endswith("%") else 1)
    except ValueError:
        rate = -1
    if not 0 <= rate <= 1:
        raise InputError(f'must be a rate from 0 to 1, not "{text[:40]}" (write 0.6, 60% or 0.55..0.65)')
    return rate


def _amount(text: str) -> float:
    if not re.fullmatch(_NUMBER, text) or text.endswith("%"):
        raise InputError(f'must be a number, "A to B", "at least A" or "at most B", not "{text[:40]}"')
    return float(text)
