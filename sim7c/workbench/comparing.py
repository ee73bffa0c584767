"""Compares how hard curses and modes are, and states the answer in sentences.

They are compared by win rate and by margin, which is how much more actions could cost before half of the games are
lost.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

from sim7c.words import counted, joined, percent
from sim7c.workbench.curves import Row
from sim7c.workbench.wording import mode_name


@dataclass(frozen=True)
class ComparedCurse:
    """One curse's results so far: a row of `sim7c.run` for each mode, and one of `sim7c.margin` for the first mode."""

    name: str
    rates: Mapping[str, Row]
    margin: Row | None = None
    error: str = ""


def is_clearly_higher(row: Row, other: Row, figure: str = "win_rate") -> bool:
    """Return whether one figure exceeds another by more than chance would explain.

    This is Newcombe's test, which combines the two 95% intervals. Both figures come from the same seed, so the test
    errs towards finding no difference.
    """
    if any(entry[key] is None for entry in (row, other) for key in (figure, "low", "high")):
        return False
    return bool(row[figure] - other[figure] > math.hypot(row[figure] - row["low"], other["high"] - other[figure]))


def answers(who: str, curses: Sequence[ComparedCurse], modes: Sequence[str]) -> list[str]:
    """Return the findings of a comparison, the main one first.

    Args:
        who: The party, in words.
        curses: The curses whose games have all been played.
        modes: The modes. Curses are compared in the first, and the other modes are compared with it.
    """
    found, curses = [], [curse for curse in curses if modes[0] in curse.rates]
    if len(curses) > 1:
        found.append(f"For {who}, in {_lower(modes[0])} mode, {_ranking(curses, modes[0])}")
        found += list(_disagreements(curses, modes[0]))[:1]
    for curse in (curse for curse in curses if len(curse.rates) > 1):
        subject = f"For {who}," if len(curses) == 1 else f"In {curse.name},"
        found.append(f"{subject} {_gains(curse.rates, modes[0])}")
    return found


def _ranking(curses: Sequence[ComparedCurse], mode: str) -> str:
    """Say which curses are the hardest and the easiest. Those that are too close to call are named together."""
    ranked = sorted(curses, key=lambda curse: curse.rates[mode]["win_rate"])
    lowest, highest = ranked[0].rates[mode], ranked[-1].rates[mode]

    def named(group: Sequence[ComparedCurse]) -> str:
        return joined([f"{curse.name} ({percent(curse.rates[mode]['win_rate'], 0)} won)" for curse in group])

    def placed(group: Sequence[ComparedCurse], place: str) -> str:
        return (
            f"{named(group)} is the {place}"
            if len(group) == 1
            else f"{named(group)} are too close to call as the {place}"
        )

    if not is_clearly_higher(highest, lowest):
        return f"{named(ranked)} are too close to call."
    if len(ranked) == 2:
        return f"{named(ranked[:1])} is harder than {named(ranked[1:])}."
    hardest = [curse for curse in ranked if not is_clearly_higher(curse.rates[mode], lowest)]
    easiest = [curse for curse in reversed(ranked) if not is_clearly_higher(highest, curse.rates[mode])]
    return f"{placed(hardest, 'hardest')}. {placed(easiest, 'easiest')}."


def _disagreements(curses: Sequence[ComparedCurse], mode: str) -> Iterator[str]:
    """Yield advice for each pair of curses in which the one that is won more often has the smaller margin."""
    for curse, other in permutations(curses, 2):
        wins_more = curse.rates[mode]["win_rate"] > other.rates[mode]["win_rate"]
        if wins_more and curse.margin and other.margin and is_clearly_higher(other.margin, curse.margin, "margin"):
            yield (
                f"{curse.name} is won more often than {other.name}, yet has the smaller margin. Trust the win rate "
                "for this party. The margin tells you that with fewer cards to spend, as after wasteful play, "
                f"{curse.name} would be the harder one."
            )


def _gains(rates: Mapping[str, Row], reference: str) -> str:
    """Say how many points of win rate each mode adds to the mode `reference`, or that it is too close to call."""
    base, phrases, clear, close = rates[reference], [], [], []
    for mode in sorted(rates.keys() - {reference}, key=lambda mode: (-rates[mode]["win_rate"], mode)):
        points = round(100 * abs(rates[mode]["win_rate"] - base["win_rate"]))
        if (helps := is_clearly_higher(rates[mode], base)) or is_clearly_higher(base, rates[mode]):
            amount = counted(points, "point") if points else "under 1 point"
            phrases.append(f"{_lower(mode)} {'adds' if helps else 'takes away'} {amount}")
            clear.append(mode)
        else:
            close.append(_lower(mode))
    against = f"the {percent(base['win_rate'], 0)} won in {_lower(reference)} mode"
    if not phrases:
        return f"{joined(close)} {'is' if len(close) == 1 else 'are'} too close to call against {against}."
    ties = [(better, worse) for better, worse in pairwise(clear) if not is_clearly_higher(rates[better], rates[worse])]
    pairs = [*(f"{mode} and {_lower(reference)}" for mode in close), *(joined(list(map(_lower, tie))) for tie in ties)]
    too_close = f" Too close to call: {'; '.join(pairs)}." if pairs else ""
    return f"{joined(phrases)}, from {against}.{too_close}"


def _lower(mode: str) -> str:
    return mode_name(mode).lower()
