"""The findings and tables on a party's cards to spare and its losses, for `margin`, `explain` and the report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim7c.report import (
    Chart,
    Dot,
    Finding,
    TextTable,
    cell_columns,
    dot_chart,
    estimate_columns,
    interval_text,
    signed,
    value_text,
)
from sim7c.report.terrain_map import map_charts
from sim7c.studies.common import MarginRow, Margins
from sim7c.studies.difficulty.causes import CauseRow
from sim7c.studies.difficulty.costs import CostRow
from sim7c.studies.difficulty.slack import LimitRow
from sim7c.studies.difficulty.study import Difficulty
from sim7c.studies.run.stages import stage_rows
from sim7c.studies.ways.findings import chosen_and_spread
from sim7c.studies.ways.tables import description_table, way_maps, way_table
from sim7c.words import counted, joined, percent, shortened

_BRIEF = 10  # the most terrains, branches or goals to list in a terminal or a sentence
_BRIEF_WAYS = 5
_MOST_DOTS = 40


def margin_finding(subject: str, row: MarginRow) -> Finding:
    """Return sentences on how many cards or how much time a party has to spare, and on how its games end.

    `subject` names the curse, player count or mode that they are about.
    """
    margin, played = row.margin, f"At its own strain of {row.strain}" if row.strain else "As it is"
    other = f"{percent(row.other_losses)} are" if row.other_losses else "none is"
    outcomes = f"{played}, {percent(row.win_rate.value)} of games are won, and {other} lost to doom or elimination."
    outcomes += f" {percent(row.stalled_share)} stall." if row.stalled_share else ""
    if isinstance(row, LimitRow) and row.slack.known:
        deck = "" if margin.cards is None else f" The deck's margin is {value_text(margin)}."
        return Finding(
            f"{subject}: {_to_spare(row.slack.value, 'tick', f' of “{row.counter}”')}.",
            f"That clock limits the party more than the deck does. Its slack is {value_text(row.slack)} (95% interval "
            f"{interval_text(row.slack)}).{deck} {outcomes}",
        )
    if margin.cards is None:
        return Finding(f"{subject}: there is no margin,", f"because {margin.reason}. {outcomes}")
    return Finding(
        f"{subject}: {_to_spare(margin.cards, 'card')}.",
        f"That is a margin of {value_text(margin)} (95% interval {interval_text(margin)}). {outcomes}",
    )


def _to_spare(amount: float, noun: str, of: str = "") -> str:
    """Return a phrase such as `about 3 cards to spare`. The text `of` is inserted directly after the noun."""
    if not round(amount):
        return f"about even, with no {noun}{of} to spare"
    return f"about {counted(abs(round(amount)), noun)}{of} {'to spare' if amount > 0 else 'short'}"


def margin_table(rows: Sequence[LimitRow], charts: Sequence[Chart] = ()) -> TextTable:
    """Return the table of how much each party has to spare before half of its games are lost, under these charts."""
    names = cell_columns(rows)
    columns, about = {**names, **Margins.columns}, Margins.about
    if any(row.slack.known for row in rows):
        columns["slack"] = lambda row: f"{value_text(row.slack)} {row.counter}" if row.slack.known else ""
        about += " The slack is how many ticks sooner a clock's deadline could come before half of the games are lost."
    return TextTable.of(rows, columns, title="Margins", about=about, left=len(names), charts=charts)


def loss_findings(difficulty: Difficulty) -> Iterator[tuple[str, str]]:
    """Yield a topic and a sentence for each finding on why and where parties lose. Call `Difficulty.explain` first."""
    for findings in (cause_findings, stage_findings, way_findings, map_findings):
        yield from findings(difficulty)


def cause_findings(difficulty: Difficulty) -> Iterator[tuple[str, str]]:
    """Yield a topic and a sentence on the largest causes of losses, unless every game is won."""
    row = difficulty.row
    if causes := [cause for cause in difficulty.causes if cause.gain.significant_sign > 0]:
        top, names = causes[0], [cause.suspect.name for cause in causes[:3]]
        others = [
            f"{_cause_label(cause) if names.count(cause.suspect.name) > 1 else cause.suspect.name} "
            f"({signed(100 * cause.gain.value, 0)})"
            for cause in causes[1:3]
        ]
        is_own = top.strain == row.strain and not top.counter
        where = "The" if is_own else f"Measured {_handicap(top)}, where the game is about even, the"
        rise = f"from {percent(top.win_rate_with, 0)} to {percent(top.win_rate_without, 0)}"
        after = f" Next {'comes' if len(others) == 1 else 'come'} {joined(others)}." if others else ""
        yield "The largest cause", f"{_cause_label(top)}. {where} win rate rises {rise} without it.{after}"
    elif row.wins < row.games:
        yield "No single cause", "these games show no action or effect whose removal alone raises the win rate."


def stage_findings(difficulty: Difficulty) -> Iterator[tuple[str, str]]:
    """Yield a topic and a sentence on the goal around which most games are lost, and on goals that no party tries."""
    stages = stage_rows(difficulty.played)
    losses = [(difficulty.row.lost_before_any_goal, "before the first goal")]
    for stage in (stage for stage in stages if stage.arrived.value):
        arrival = f"parties arrive there with {stage.deck:.0f} cards in the deck, on average"
        losses.append((stage.lost_there, f"at {stage.name}; {arrival}"))
        losses.append((stage.lost_after, f"after {stage.name}, before another goal; {arrival}"))
    share, place = max(losses, key=lambda loss: loss[0])
    if stages and share:
        yield "The deadliest stage", f"{percent(share, 0)} of games are lost {place}."
    # Skip the curse's steps before the first that any game reaches, because a saved position may start after them.
    first = next((index for index, stage in enumerate(stages) if stage.arrived.value), 0)
    if untried := [stage.name for stage in stages[first:] if not stage.arrived.value]:
        yield "Goals that no party tries", f"{joined(untried[:_BRIEF])}."


def way_findings(difficulty: Difficulty) -> Iterator[tuple[str, str]]:
    """Yield topics and sentences on the party's way through the curse and the other ways, if it has anywhere to go."""
    if _has_a_path(difficulty):
        yield from ((lead.removesuffix(":"), rest) for lead, rest in chosen_and_spread(difficulty.ways))


def map_findings(difficulty: Difficulty) -> Iterator[tuple[str, str]]:
    """Yield a topic and a sentence on the terrains that no party visits, if there are any."""
    if unvisited := sum(not terrain.visited for terrain in difficulty.terrains):
        terrains = counted(len(difficulty.terrains), "terrain")
        yield "Never visited", f"{unvisited:,} of {terrains}, of which these games say nothing."


def loss_tables(difficulty: Difficulty) -> dict[str, TextTable]:
    """Return the tables that explain a party's losses, by name, leaving out those with no rows.

    They cover the causes of losses, the ways through the curse, its goals, and the terrains and branches of the map.
    """
    tables = {
        "causes": cause_table,
        "costs": lambda studied: cost_table(studied.costs),
        "ways": _way_table,
        "descriptions": _description_table,
        "stages": stage_table,
        "terrains": terrain_table,
        "branches": _branch_table,
    }
    return {name: text for name, describe in tables.items() if (text := describe(difficulty)).rows}


def cause_table(difficulty: Difficulty) -> TextTable:
    """Return a table of the causes of losses, with a chart of the win rate gained by removing each."""
    rows = difficulty.causes
    strain = f" They are measured {_handicap(rows[0])}." if rows and rows[0].strain else ""
    dots = [
        Dot(row.suspect.name if row.suspect.kind == "action" else _cause_label(row), row.gain, faint=row.gain.low <= 0)
        for row in rows
    ]
    return TextTable.of(
        rows,
        {
            "cause": lambda row: shortened(row.suspect.name, 50),
            "what is removed": lambda row: shortened(row.suspect.text, 40),
            **estimate_columns("gain", lambda row: row.gain),
            "a game": lambda row: f"{row.suspect.times:.2f}×",
        },
        title="Why parties lose",
        about="The gain is the rise in the win rate, in percentage points, when the same games are played without the "
        "cause: an action then costs no card and needs no success, and an effect does no harm. Gains overlap, so they "
        f"do not add up.{strain}",
        left=2,
        charts=dot_chart("What its removal would gain", "points of win rate", dots),
    )


def cost_table(rows: Sequence[CostRow]) -> TextTable:
    """Return the table of how higher costs, more required successes and more discards would change the win rate."""
    strain = f" They hold {_handicap(rows[0])}." if rows and rows[0].strain else ""
    return TextTable.of(
        rows,
        {
            "action": lambda row: shortened(row.name, 50),
            "cost/need": lambda row: f"{row.cost}/{row.need}",
            "a game": lambda row: f"{row.times:.2f}×",
            "cost +1": lambda row: signed(100 * row.estimate),
            "need +1": lambda row: signed(100 * row.need_estimate),
            "discards +1": lambda row: signed(100 * row.discard_estimate) if row.discard_estimate else "",
        },
        title="Estimated effects of costs",
        about="These are estimates from the unchanged games, and no edit was played. Each is the change in the win "
        "rate, in percentage points, if the action cost one more card, needed one more success, or made the party "
        f"discard one more card each time that it forces a discard.{strain} Confirm an edit with sim7c compare.",
        brief=_BRIEF,
    )


def stage_table(difficulty: Difficulty) -> TextTable:
    """Return a table of the steps needed to lift the curse, with a chart of the share of games that reach each."""
    rows = stage_rows(difficulty.played)
    dots = [Dot(f"{row.stage}. {row.name}", row.arrived) for row in rows[:_MOST_DOTS]]
    dots.append(Dot("won", difficulty.played.tally.win_rate))
    return TextTable.of(
        rows,
        {
            "goal": lambda row: shortened(row.name, 40),
            "arrive": lambda row: percent(row.arrived.value, 0),
            "deck": lambda row: _mean_text(row.deck),
            "food": lambda row: _mean_text(row.food),
            "spent": lambda row: _mean_text(row.cards_spent),
            "then won": lambda row: "" if row.win_chance is None else percent(row.win_chance, 0),
            "lost in it": lambda row: percent(row.lost_there, 0),
            "after it": lambda row: percent(row.lost_after, 0),
        },
        title="Stages",
        about="A party arrives at a goal when it first tries it. Deck and food are means on arrival, and spent is the "
        "cards drawn and discarded since the goal before. “Then won” is the share of those who arrive that go on to "
        "win. The last two columns are the shares of all games lost in the goal's own action, and later but before "
        "another goal.",
        charts=dot_chart("Survival by stage", "share of games that get there", dots) if rows else (),
    )


def terrain_table(difficulty: Difficulty) -> TextTable:
    """Return a table of the visits and losses at each terrain card, with a map if there are several terrains."""
    rows = difficulty.terrains
    return TextTable.of(
        rows,
        {
            "terrain": lambda row: shortened(f"{row.site} {row.name}", 40),
            "visited": lambda row: percent(row.visited) if row.visited else "never",
            "lost there": lambda row: percent(row.lost) if row.visited else "",
        },
        title="Terrains",
        about="These are the shares of games in which someone stands on each terrain, and that are lost there. The "
        "cards may have run low long before a game ends.",
        brief=_BRIEF,
        charts=map_charts(difficulty.cell.scenario, {row.site: row.lost for row in rows if row.visited}),
    )


def chosen_way_maps(difficulty: Difficulty) -> list[Chart]:
    """Return a list with one chart, a map of the party's way through the curse, or none if the map has one card."""
    return way_maps(difficulty.cell.scenario, [row for row in difficulty.ways if row.chosen])


def _has_a_path(difficulty: Difficulty) -> bool:
    """Return whether the party leaves its starting terrain, or has more than one way through the curse."""
    return len(difficulty.ways) > 1 or any(len(row.way.terrains) > 1 for row in difficulty.ways)


def _way_table(difficulty: Difficulty) -> TextTable:
    rows, about = difficulty.ways if len(difficulty.ways) > 1 else [], "sim7c ways compares them in more detail."
    return replace(way_table(rows, {"games": lambda row: f"{row.games:,}"}, about), brief=_BRIEF_WAYS)


def _description_table(difficulty: Difficulty) -> TextTable:
    rows = difficulty.ways if _has_a_path(difficulty) else []
    return replace(description_table(rows, chosen_way_maps(difficulty)), brief=_BRIEF_WAYS)


def _branch_table(difficulty: Difficulty) -> TextTable:
    return TextTable.of(
        difficulty.branches,
        {
            "fork": lambda row: shortened(f"{row.fork} {row.fork_name}", 32),
            "branch": lambda row: shortened(f"{row.direction}: {row.site} {row.name}", 40),
            "at the fork": lambda row: percent(row.fork_visited, 0),
            "taken": lambda row: percent(row.visited, 0) if row.visited else "never",
        },
        title="Branches",
        about="A fork is a place with several ways onward, seen from the start. “Taken” is the share of all games that "
        "reach the first terrain of a branch, or pass the obstacle that it begins with.",
        left=2,
        brief=_BRIEF,
    )


def _handicap(row: CauseRow | CostRow) -> str:
    if not row.counter:
        return f"at a strain of {row.strain}"
    return f"with {counted(abs(row.strain), 'tick')} {'less' if row.strain > 0 else 'more'} of “{row.counter}”"


def _cause_label(row: CauseRow) -> str:
    return f"{shortened(row.suspect.name, 60)} ({shortened(row.suspect.text, 60)})"


def _mean_text(mean: float | None) -> str:
    return "" if mean is None else f"{mean:.1f}"
