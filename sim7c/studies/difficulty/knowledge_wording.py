"""What the report says of a first attempt, beside that of a party that knows the way."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from sim7c.report.page import Block, Paragraph, Rate, Section, Table
from sim7c.runner import STALLED, CellResult
from sim7c.studies.difficulty import findings
from sim7c.studies.difficulty.knowledge import Attempts
from sim7c.words import counted, joined, percent, percent_range

_ABOUT = (
    "Both parties play with the same skill. Veterans know the map and the route. First-timers know only the cards that "
    "they have seen and a vague clue, so they take wrong turns and may miss hidden numbers. How lost they get is our "
    "assumption."
)


def points(attempts: Sequence[Attempts]) -> list[findings.Point]:
    """Return the finding for one curse and agent; or for several curses, the hardest at a first attempt."""
    if not attempts:
        return []
    mode = findings.first_mode([one.veteran for one in attempts])[0].key.mode
    curses: dict[str, list[Attempts]] = {}
    for one in attempts:
        if one.veteran.key.mode == mode:
            curses.setdefault(one.veteran.key.curse, []).append(one)
    rates = {curse: [_mean(side) for side in zip(*own, strict=True)] for curse, own in curses.items()}
    hardest, *others = sorted(rates, key=lambda curse: rates[curse][1])
    veteran, first = rates[hardest]
    where = f"in {mode} mode" + ", averaged over the player counts" * (len(curses[hardest]) > 1)
    rest = f"That is {where}. The 95% intervals are {percent_range(*first[1:])} and {percent_range(*veteran[1:])}."
    if _overlap(first, veteran):
        rest += " These games cannot tell the two apart."
    lead = f"First-timers win {percent(first[0], 0)} of their games, and veterans {percent(veteran[0], 0)}."
    if not others:
        return [(lead, rest)]
    titles = {curse: own[0].veteran.title for curse, own in curses.items()}
    level = [titles[curse] for curse in others if _overlap(first, rates[curse][1])]
    doubt = f" For first-timers, these games cannot tell it from {joined(level)}." if level else ""
    return [
        (f"At a first attempt, {titles[hardest]} {'may be' if level else 'is'} the hardest.", f"{lead} {rest}{doubt}")
    ]


def sections(attempts: Sequence[Attempts]) -> Iterator[Section]:
    """Yield the win rates of one curse and agent with each knowledge."""
    if not attempts:
        return
    counts = sorted({one.veteran.key.players for one in attempts})
    rows: dict[str, dict[int, Rate]] = {}
    for one in attempts:
        for who, cell in (("veteran", one.veteran), ("first-time", one.first_time)):
            rate = Rate.of(cell.counts.wins, cell.counts.games)
            rows.setdefault(f"{cell.key.mode}{'*' * bool(cell.stand_ins.modes)}, {who}", {})[cell.key.players] = rate
    table = Table(
        ["mode and party", *(counted(players, "player") for players in counts)],
        [[name, *(rates.get(players, "") for players in counts)] for name, rates in rows.items()],
    )
    blocks: list[Block] = [Paragraph(_ABOUT), table]
    if stalled := sum(int(one.first_time.counts.outcomes[STALLED].sum()) for one in attempts):
        blocks.append(Paragraph(f"{counted(stalled, 'game')} of first-timers stalled, neither won nor lost.", "note"))
    yield Section("Veterans and first-timers", blocks)


def _mean(cells: Sequence[CellResult]) -> list[float]:
    """Return the mean of the win rates, and of the ends of their intervals."""
    each = [(cell.counts.wins / cell.counts.games, *cell.counts.interval) for cell in cells]
    return [fmean(figure) for figure in zip(*each, strict=True)]


def _overlap(one: Sequence[float], other: Sequence[float]) -> bool:
    return one[1] <= other[2] and other[1] <= one[2]
