"""The report's sentences that compare player counts, modes and curses.

A difference is stated only where the 95% intervals do not overlap.
"""

from collections.abc import Iterator, Mapping

from sim7c.report import Finding, interval_text
from sim7c.runner import LOST, OUTCOMES, WON, CellResult, Tally
from sim7c.stats import Estimate
from sim7c.studies.run.charts import curse_titles, mode_label
from sim7c.studies.run.tables import Cells, mean_win_rate, quantile, ranking_rows
from sim7c.words import counted, joined, percent

_STALLS = {
    "stalled_cap": "reached the cap on actions",
    "stalled_stuck": "had no action left to take",
    "stalled_chain": "met an endless chain of effects",
}


def in_main_mode(cells: Cells) -> list[CellResult]:
    """Return the results that the others are compared with: those in `normal` mode, or else those in the first mode."""
    modes = [cell.key.mode for cell in cells]
    return [cell for cell in cells if cell.key.mode == ("normal" if "normal" in modes else modes[0])]


def about_first_attempts(cells: Cells, veterans: Cells, first_timers: Cells) -> Iterator[Finding]:
    """Yield the findings that open the report on one curse and agent: who wins how often, and what the modes are worth.

    `veterans` and `first_timers` hold the results of the same agent when it knows the map and when it does not. They
    are empty if the agent cannot be played both ways.
    """
    if veterans:
        veteran, first = mean_win_rate(in_main_mode(veterans)), mean_win_rate(in_main_mode(first_timers))
        doubt = " These games cannot tell the two apart." if _overlap(first, veteran) else ""
        yield Finding(
            f"First-timers win {percent(first.value, 0)} of their games, and veterans {percent(veteran.value, 0)}.",
            f"That is {_scope(in_main_mode(cells))}.{doubt}",
        )
    yield from _about_modes(
        {"for first-timers, ": first_timers, "for veterans, ": veterans} if veterans else {"": cells}
    )


def about_endings(cells: Cells) -> Iterator[Finding]:
    """Yield the findings on how long the games of one curse and agent take, on traitors, and on stalled games."""
    yield from (*_about_length(in_main_mode(cells)), *_about_traitors(cells), *_about_stalls(cells))


def about_several_curses(cells: Cells, first_timers: Cells) -> Iterator[Finding]:
    """Yield the findings for several curses that one agent played, given also that agent's games as a first-timer."""
    main = in_main_mode(cells)
    yield from (_extreme_curse(main, 0, "the hardest"), _extreme_curse(main, -1, "the easiest"))
    if len({cell.key.curse for cell in first_timers}) > 1:
        yield _extreme_curse(in_main_mode(first_timers), 0, "the hardest at a first attempt")
    tallies = {
        title: _pooled([cell for cell in main if cell.key.curse == curse])
        for curse, title in curse_titles(main).items()
    }
    lengths = {title: quantile(tally.histogram("actions", WON), 0.5) for title, tally in tallies.items() if tally.wins}
    if len(set(lengths.values())) > 1:
        shortest, *_, longest = sorted(lengths, key=lambda title: lengths[title])
        rest = f"A typical win takes {lengths[longest]:,} actions, against {lengths[shortest]:,} for {shortest}."
        yield Finding(f"{longest} is the longest.", rest)
    yield from _about_stalls(cells)


def _extreme_curse(cells: Cells, place: int, superlative: str) -> Finding:
    """Return a sentence that names the hardest or the easiest curse, using the words in `superlative`.

    `place` is that curse's index in the ranking from hardest to easiest.
    """
    others, titles = ranking_rows(cells), curse_titles(cells)
    row = others.pop(place)
    tied = [titles[other.curse] for other in others if _overlap(other.win_rate, row.win_rate)]
    doubt = f" These games cannot tell it from {joined(tied)}." if tied else ""
    return Finding(
        f"{titles[row.curse]} {'may be' if tied else 'is'} {superlative}.",
        f"{percent(row.win_rate.value, 0)} of games are won ({interval_text(row.win_rate)}) {_scope(cells)}.{doubt}",
    )


def _about_modes(parties: Mapping[str, Cells]) -> Iterator[Finding]:
    """Yield a finding on how each other mode changes the win rate of the main mode, if there is another mode.

    `parties` has the results of each kind of party, such as first-timers. Each key is the phrase that introduces those
    results in the sentence. The headline is based on the first entry.
    """
    changes = {words: _changes_by_mode(cells) for words, cells in parties.items()}
    cells, first = next(iter(parties.values())), next(iter(changes.values()))
    if not first:
        return
    labels = {cell.key.mode: mode_label(cell) for cell in cells}

    def clause(mode: str, change: float) -> str:
        size = f"{abs(change):.1f}" if abs(change) < 3 else f"{abs(change):.0f}"
        return f"{labels[mode]} {'adds' if change > 0 else 'costs'} {size} points"

    def clauses(by_mode: Mapping[str, float]) -> str:
        """Describe the change of each mode. All the modes with no detectable change share one clause."""
        changed = [clause(mode, change) for mode, change in by_mode.items() if change]
        if not (same := [labels[mode] for mode, change in by_mode.items() if not change]):
            return joined(changed)
        unchanged = f"{joined(same)} {'makes' if len(same) == 1 else 'make'} no difference that these games can detect"
        return f"{joined(changed)}, while {unchanged}" if changed else unchanged

    most = max(first, key=lambda mode: abs(first[mode]))
    verb = ("helps" if first[most] > 0 else "hurts") + (" most" if len(first) > 1 else "")
    whom = " on a first attempt" if len(parties) > 1 else ""
    worths = "; ".join(words + clauses(by_mode) for words, by_mode in changes.items())
    yield Finding(
        f"{most.capitalize()} mode {verb}{whom}." if first[most] else f"No mode stands out{whom}.",
        f"Compared with {in_main_mode(cells)[0].key.mode} mode{':' if whom else ','} {worths}.",
    )


def _changes_by_mode(cells: Cells) -> dict[str, float]:
    """Return how much each other mode's win rate exceeds the main mode's, in percentage points.

    The difference is given as 0 if the confidence intervals of the two win rates overlap.
    """
    main, changes = in_main_mode(cells), {}
    baselines = {cell.key.players: cell for cell in main}
    others = [cell for cell in cells if cell.key.mode != main[0].key.mode and cell.key.players in baselines]
    for mode in dict.fromkeys(cell.key.mode for cell in others):
        group = [cell for cell in others if cell.key.mode == mode]
        after, before = mean_win_rate(group), mean_win_rate([baselines[cell.key.players] for cell in group])
        changes[mode] = 0.0 if _overlap(after, before) else 100 * (after.value - before.value)
    return changes


def _about_length(cells: Cells) -> Iterator[Finding]:
    """Yield a finding on the number of actions that wins and losses take, unless every game stalled."""
    wins, losses = (_pooled(cells).histogram("actions", outcomes) for outcomes in (WON, LOST))
    about_losses = f"Half of the losses come by action {quantile(losses, 0.5):,}." if losses.any() else ""
    if wins.any():
        short, typical, long = (quantile(wins, share) for share in (0.1, 0.5, 0.9))
        spread = f"Four wins in five take {short:,} to {long:,}. " if short < long else ""
        yield Finding(f"A typical win takes {counted(typical, 'action')}.", spread + about_losses)
    elif about_losses:
        yield Finding(f"No game was won in {cells[0].key.mode} mode.", about_losses)


def _about_traitors(cells: Cells) -> Iterator[Finding]:
    """Yield a finding on how often a traitor is dealt and wins, if one was ever dealt."""
    tally = _pooled([cell for cell in cells if cell.has_fates])
    if tally.games and (dealt := int(tally.histogram("traitor")[1:].sum())):
        traitor, loyal = (int(tally.histogram("traitor", outcomes)[1:].sum()) for outcomes in (LOST, WON))
        yield Finding(
            f"A traitor wins {percent(traitor / dealt, 0)} of the games that have one.",
            f"One is dealt in {percent(dealt / tally.games, 0)} of the games of traitor mode, and the loyal players "
            f"win {percent(loyal / dealt, 0)} of those. Elsewhere on this page, a win is the loyal players'.",
        )


def _about_stalls(cells: Cells) -> Iterator[Finding]:
    """Yield a finding on how many games stalled and why, if any did."""
    tally = _pooled(cells)
    if tally.stalled:
        games = {reason: tally.totals["games"][OUTCOMES.index(outcome)] for outcome, reason in _STALLS.items()}
        reasons = [
            f"{'Each' if count == tally.stalled else f'{count:,}'} {why}" for why, count in games.items() if count
        ]
        yield Finding(
            f"{counted(tally.stalled, 'game')} stalled ({percent(tally.stalled / tally.games, 2)}).",
            f"{joined(reasons)}. A stalled game counts as played, and as neither won nor lost.",
        )


def _pooled(cells: Cells) -> Tally:
    """Return the counts of all these results' games, added together."""
    total = Tally()
    for cell in cells:
        total.add(cell.tally)
    return total


def _overlap(first: Estimate, second: Estimate) -> bool:
    return first.low <= second.high and second.low <= first.high


def _scope(cells: Cells) -> str:
    """Return a phrase that says which games of one mode a mean win rate is taken over."""
    averaged = ", averaged over the player counts" if len({cell.key.players for cell in cells}) > 1 else ""
    return f"in {cells[0].key.mode} mode{averaged}"
