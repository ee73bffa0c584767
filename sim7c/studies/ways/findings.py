"""What the games say about a designer's questions: the order of the goals, the endings, the branches and the detours.

Two ways are compared by their margins, which still differ when both win nearly every game. Their win rates are compared
instead if a way has no margin, or if only the win rates show a difference.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path. The
margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
"""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

from sim7c.report import Finding, value_text, with_interval
from sim7c.stats import Estimate, Unit
from sim7c.studies.ways.descriptions import endings, landmarks
from sim7c.studies.ways.places import Places
from sim7c.studies.ways.rows import ComparedWayRow, DetourRow, WayRow
from sim7c.studies.ways.study import WayComparison
from sim7c.words import joined

R = TypeVar("R", bound=WayRow)


def chosen_and_spread(rows: Sequence[WayRow]) -> Iterator[Finding]:
    """Yield a finding on the party's chosen way through the curse, and one on the range of all ways' win rates."""
    chosen, best, worst = _chosen(rows), rows[0], rows[-1]
    yield Finding("The chosen way:", f"{chosen.description}. It wins {value_text(chosen.win_rate)} of its games.")
    if len(rows) > 1:
        if best.win_rate.value == worst.win_rate.value:
            spread = f"each of the {len(rows)} ways wins {value_text(best.win_rate)} of its games."
        else:
            spread = (
                f"the {len(rows)} ways win from {value_text(worst.win_rate)} to {value_text(best.win_rate)} of their "
                f"games. The worst is {_label(worst)}."
            )
        yield Finding("The spread:", spread)


def findings(comparison: WayComparison) -> Iterator[Finding]:
    """Yield every finding about the ways through a curse, for one player count, mode and agent."""
    rows, places = comparison.ways, Places(comparison.cell.scenario)
    yield from chosen_and_spread(rows)
    if len(rows) == 1:
        yield Finding("There is no other way to compare:", "the curse leaves this party no other choice.")
    if better := [row for row in rows if _gain(row).significant_sign > 0]:
        best = _best(better)
        yield Finding("A better way:", f"in these games, {_label(best)} gains {_gain_text(best)} over the chosen way.")
    elif not rows[0].chosen:
        yield Finding("No way is clearly better:", "those above the chosen way lead by too little to tell from luck.")
    yield from _about_order(rows)
    yield from _about_endings(rows, places)
    yield from _about_branches(comparison, places)
    yield from _about_detours(comparison.detours)


def _about_order(rows: Sequence[ComparedWayRow]) -> Iterator[Finding]:
    """Yield a finding that compares the chosen order of goals with the worst alternative, if any was played."""
    chosen = _chosen(rows)
    orders = {tuple(row.way.goals) for row in rows if set(row.way.goals) == set(chosen.way.goals)}
    others = [
        _best([row for row in rows if tuple(row.way.goals) == order]) for order in orders - {(*chosen.way.goals,)}
    ]
    if others:
        worst = min(others, key=_rank)
        path = "" if set(worst.way.terrains) == set(chosen.way.terrains) else " Its path differs too."
        yield Finding(
            "The order matters:" if _is_worse(worst) else "These games show no worse order:",
            f"of the {len(orders)} orders that were played, the worst other one is {_label(worst)}. It "
            f"{_against_the_chosen(worst)}.{path}",
        )


def _about_endings(rows: Sequence[ComparedWayRow], places: Places) -> Iterator[Finding]:
    """Yield a finding for each ending of the curse that the party's chosen way through the map does not use."""
    taken = endings(_chosen(rows).way)
    for ending in dict.fromkeys(goal for row in rows for goal in endings(row.way) if goal not in taken):
        yield _about_option("ending", places.goal(ending), [row for row in rows if ending in endings(row.way)])


def _about_branches(comparison: WayComparison, places: Places) -> Iterator[Finding]:
    """Yield a finding for each branch of the map that the party's chosen way does not take."""
    passed = set(_chosen(comparison.ways).way.terrains)
    for way in comparison.branches:
        stretch = [number for number in way.terrains if number not in passed]
        name = f"the branch by {joined([places.terrain(number) for number in landmarks(stretch, places)])}"
        yield _about_option("branch", name, [row for row in comparison.ways if set(stretch) <= set(row.way.terrains)])


def _about_option(kind: str, name: str, rows: Sequence[ComparedWayRow]) -> Finding:
    """Return a finding on whether an ending or a branch is worth taking. `rows` are the ways that take it."""
    best, subject = _best(rows), "An ending" if kind == "ending" else "A branch"
    return Finding(
        f"{subject} that is never worth taking:" if all(map(_is_worse, rows)) else f"{subject} that may be as good:",
        f"{name}. The best way with it, {best.name}, {_against_the_chosen(best)}.",
    )


def _about_detours(rows: Sequence[DetourRow]) -> Iterator[Finding]:
    """Yield a finding for each of three groups of detours: those that gain, those that lose, and the undecided."""
    leads = {
        1: "Worth the detour:",
        -1: "Not worth the detour:",
        0: "Detours whose gain is too small to tell from luck:",
    }
    for sign, lead in leads.items():
        if group := [row for row in rows if _gain(row).significant_sign == sign]:
            entries = [f"{row.name}, {_gain_text(row)}" if sign else row.name for row in group]
            yield Finding(lead, f"{'; '.join(entries)}.")


def _chosen(rows: Sequence[R]) -> R:
    return next(row for row in rows if row.chosen)


def _label(row: WayRow) -> str:
    return f"{row.name} ({row.description})"


def _gain(row: ComparedWayRow | DetourRow) -> Estimate:
    """Return the gain of a way through the map or of a detour: in margin, or in win rate if only that is clear."""
    shows_more = row.gain.significant_sign and not row.margin_gain.significant_sign
    return row.gain if shows_more or not row.margin_gain.known else row.margin_gain


def _gain_text(row: ComparedWayRow | DetourRow) -> str:
    gain = _gain(row)
    of_margin = f"ticks of “{row.counter}” to spare" if row.counter else "points of margin"
    return f"{with_interval(gain)} {of_margin if gain.unit is Unit.MARGIN else 'points of win rate'}"


def _is_worse(row: ComparedWayRow) -> bool:
    return _gain(row).significant_sign < 0


def _rank(row: ComparedWayRow) -> tuple[float, float, str]:
    """Return a sort key that is highest for the best way through the curse: by margin, or else by win rate."""
    without_margin = math.copysign(math.inf, row.win_rate.value - 0.5)
    return row.margin.value if row.margin.known else without_margin, row.win_rate.value, row.name


def _best(rows: Sequence[ComparedWayRow]) -> ComparedWayRow:
    return max(rows, key=_rank)


def _against_the_chosen(row: ComparedWayRow) -> str:
    """Return the end of a sentence that compares a way through the curse with the one that the party chooses."""
    doubt = "" if _gain(row).significant_sign else ", which is too small to tell from luck"
    return f"wins {value_text(row.win_rate)} of its games, and differs from the chosen way by {_gain_text(row)}{doubt}"
