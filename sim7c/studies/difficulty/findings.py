"""What a run found, in plain words. A difference is stated only where the 95% intervals do not overlap."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import pandas as pd

from sim7c.runner import LOST, OUTCOMES, STALLED, WON, CellResult
from sim7c.runner.tally import Counts
from sim7c.studies.run import tables as survival
from sim7c.words import counted, joined, percent, percent_range

Cells = Sequence[CellResult]
Point = tuple[str, str]

_CAUSES = {
    "lost_draw": "a Curse card drawn for an action",
    "lost_discard": "a Curse card in forced discards",
    "lost_party": "the end of every character's adventure",
    "lost_doom": "a curse that could no longer be lifted",
}
_STALLS = {
    "stalled_cap": "reached the cap on actions",
    "stalled_stuck": "had no action left to take",
    "stalled_chain": "met an endless chain of effects",
}


def pooled(cells: Cells) -> Counts:
    """Return the games of several cells together."""
    total = Counts()
    for cell in cells:
        total.add(cell.counts)
    return total


def first_mode(cells: Cells) -> list[CellResult]:
    """Return the cells that the others are measured against: `normal` if it was played, or else the first mode."""
    modes = [cell.key.mode for cell in cells]
    return [cell for cell in cells if cell.key.mode == ("normal" if "normal" in modes else modes[0])]


def pooled_losses(cells: Cells, column: str) -> pd.DataFrame:
    """Losses by `site` or `action` over several cells, worst first."""
    table = survival.stacked(survival.lost_at if column == "site" else survival.lost_on, cells)
    losses = table.groupby([column, "name"], as_index=False)[["losses"]].sum()
    losses["share"] = losses["losses"] / max(pooled(cells).outcomes[LOST].sum(), 1)
    return losses.sort_values("losses", ascending=False, kind="stable")


def mean_spending(cells: Cells) -> pd.DataFrame:
    """Cards a game by action type, averaged over several cells."""
    table = survival.stacked(survival.spending, cells)
    return table.groupby("type")[["drawn", "discarded", "recovered"]].sum() / len(cells)


def about_one_curse(cells: Cells) -> list[Point]:
    """Return the findings for cells of one curse and agent."""
    base = first_mode(cells)
    return [
        _chances(base),
        *_modes(base, cells),
        *_length(base),
        *_losses(base),
        *_cards(base),
        *_traitors(cells),
        *_stalls(cells),
    ]


def about_ranking(cells: Cells) -> list[Point]:
    """Return the findings for several curses played by one agent."""
    base = first_mode(cells)
    ranked = survival.ranking(survival.summary(base)).to_dict("records")
    titles = {cell.key.curse: cell.title for cell in base}
    points = []
    for word, order in (("hardest", ranked), ("easiest", ranked[::-1])):
        end = order[0]
        level = [titles[one["curse"]] for one in order[1:] if one["low"] <= end["high"] and end["low"] <= one["high"]]
        rate = f"{percent(end['win_rate'], 0)} of games are won ({percent_range(end['low'], end['high'])})"
        doubt = f" These games cannot tell it from {joined(level)}." if level else ""
        lead = f"{titles[end['curse']]} {'may be' if level else 'is'} the {word}."
        points.append((lead, f"In {base[0].key.mode} mode {rate}{_averaged(base)}.{doubt}"))
    lengths = {
        title: survival.quantile(wins, 0.5)
        for curse, title in titles.items()
        if (wins := pooled([cell for cell in base if cell.key.curse == curse]).spread("actions", WON)).any()
    }
    if len(set(lengths.values())) > 1:
        short, long = min(lengths, key=lengths.__getitem__), max(lengths, key=lengths.__getitem__)
        rest = f"A typical win takes {lengths[long]:,} actions, against {lengths[short]:,} for {short}."
        points.append((f"{long} is the longest.", rest))
    return [*points, *_stalls(cells)]


def _rate(cell: CellResult) -> float:
    return cell.counts.wins / cell.counts.games


def _party(cell: CellResult) -> str:
    return "solo" if cell.key.players == 1 else f"with {cell.key.players} players"


def _averaged(cells: Cells) -> str:
    return ", averaged over the player counts" if len({cell.key.players for cell in cells}) > 1 else ""


def _chances(base: Cells) -> Point:
    worst, best = min(base, key=_rate), max(base, key=_rate)
    low, high = percent(_rate(worst), 0), percent(_rate(best), 0)
    lead = f"The party wins {low if low == high else f'{low} to {high}'} of its games in {best.key.mode} mode."
    if len(base) == 1:
        return lead, f"That is {_party(best)}; the 95% interval is {percent_range(*best.counts.interval)}."
    rates = joined([f"{percent(_rate(cell), 0)} {_party(cell)}" for cell in base])
    alike = best.counts.interval.low <= worst.counts.interval.high
    return lead, f"It wins {rates}.{' These games cannot tell the player counts apart.' if alike else ''}"


def _modes(base: Cells, cells: Cells) -> Iterator[Point]:
    against = {cell.key.players: cell for cell in base}
    changes, sizes = [], {}
    for mode in dict.fromkeys(cell.key.mode for cell in cells if cell.key.mode != base[0].key.mode):
        pairs = [
            (one, against[one.key.players]) for one in cells if one.key.mode == mode and one.key.players in against
        ]
        if not pairs:
            continue
        change = 100 * fmean(_rate(new) - _rate(old) for new, old in pairs)
        lowest = fmean(new.counts.interval.low - old.counts.interval.high for new, old in pairs)
        highest = fmean(new.counts.interval.high - old.counts.interval.low for new, old in pairs)
        name = f"{mode} (a stand-in)" if pairs[0][0].stand_ins.modes else mode
        if lowest <= 0 <= highest:
            changes.append(f"{name} makes no difference that these games can detect")
        else:
            sizes[mode] = change
            changes.append(f"{name} {'adds' if change > 0 else 'costs'} {abs(change):.{int(abs(change) < 3)}f} points")
    if changes:
        most = max(sizes, key=lambda mode: abs(sizes[mode]), default="")
        verb = "helps" if sizes.get(most, 0) > 0 else "hurts"
        lead = f"{most.capitalize()} mode {verb}{' most' * (len(changes) > 1)}." if most else "No mode stands out."
        yield lead, f"Against {base[0].key.mode}{_averaged(base)}{',' if _averaged(base) else ''} {joined(changes)}."


def _length(base: Cells) -> Iterator[Point]:
    counts = pooled(base)
    wins, losses = counts.spread("actions", WON), counts.spread("actions", LOST)
    early = f"Half of the losses come by action {survival.quantile(losses, 0.5):,}." if losses.any() else ""
    if wins.any():
        short, typical, long = (survival.quantile(wins, share) for share in (0.1, 0.5, 0.9))
        spread = f"Four wins in five take {short:,} to {long:,}. " if short < long else ""
        yield f"A typical win takes {counted(typical, 'action')}.", spread + early
    elif early:
        yield f"No game was won in {base[0].key.mode} mode.", early


def _losses(base: Cells) -> Iterator[Point]:
    outcomes = dict(zip(OUTCOMES, pooled(base).outcomes.tolist(), strict=True))
    if not (lost := sum(outcomes[cause] for cause in _CAUSES)):
        return
    causes = sorted((cause for cause in _CAUSES if outcomes[cause]), key=lambda cause: -outcomes[cause])
    why = joined([f"{percent(outcomes[cause] / lost, 0)} from {_CAUSES[cause]}" for cause in causes])
    places = pooled_losses(base, "site").head(3).to_dict("records")
    if len(places) > 1:
        others = joined([f"{place['name']} ({percent(place['share'], 0)})" for place in places[1:]])
        where = f"It sees {percent(places[0]['share'], 0)} of the losses; next come {others}."
        yield (
            f"The most games are lost at {places[0]['name']}.",
            f"{where} Of all losses, {why.replace(' from', ' come from', 1)}.",
        )
    else:
        yield "How games are lost:", f"{why}."


def _cards(base: Cells) -> Iterator[Point]:
    table = mean_spending(base)
    spent = (table["drawn"] + table["discarded"]).sort_values(ascending=False)
    if not spent.any():
        return
    costly = joined([f"{kind} ({cards:,.0f})" for kind, cards in spent[spent > 0].head(3).items()])
    recovered = table["recovered"]
    back = "It recovers none."
    if recovered.any():
        back = f"It recovers {recovered.sum():,.0f}, above all through {recovered.idxmax()} ({recovered.max():,.0f})."
    yield f"A game spends {spent.sum():,.0f} cards.", f"The costliest types of action are {costly}. {back}"


def _traitors(cells: Cells) -> Iterator[Point]:
    counts = pooled([cell for cell in cells if cell.has_fates])
    if counts.games and (dealt := int(counts.spread("traitor")[1:].sum())):
        traitor, loyal = (int(counts.spread("traitor", outcomes)[1:].sum()) for outcomes in (LOST, WON))
        yield (
            f"A traitor wins {percent(traitor / dealt, 0)} of the games that have one.",
            f"One is dealt in {percent(dealt / counts.games, 0)} of the games of traitor mode, and the loyal players "
            f"win {percent(loyal / dealt, 0)} of those. Elsewhere on this page a win is the loyal players'.",
        )


def _stalls(cells: Cells) -> Iterator[Point]:
    outcomes = sum((cell.counts.outcomes for cell in cells[1:]), cells[0].counts.outcomes)
    if stalled := int(outcomes[STALLED].sum()):
        kinds = zip(OUTCOMES[STALLED], outcomes[STALLED].tolist(), strict=True)
        why = joined(
            [f"{'Each' if count == stalled else f'{count:,}'} {_STALLS[kind]}" for kind, count in kinds if count]
        )
        lead = f"{counted(stalled, 'game')} stalled ({percent(stalled / outcomes.sum(), 2)})."
        yield lead, f"{why}. A stalled game counts as played, and as neither won nor lost."
