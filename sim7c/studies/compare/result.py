"""The result of `compare`, and its description as findings, tables and charts."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from sim7c import words
from sim7c.report import (
    Columns,
    Document,
    Dot,
    Finding,
    TextTable,
    by_cell,
    cards_column,
    cards_text,
    cell_columns,
    cell_labels,
    cell_name,
    dot_chart,
    estimate_columns,
    interval_text,
    value_text,
    with_interval,
)
from sim7c.stats import Estimate, Unit
from sim7c.studies.common import StudyResult, scale_named, table
from sim7c.studies.compare.breakdown import ChangeRow
from sim7c.studies.compare.comparisons import DifferenceRow, WayChange
from sim7c.words import counted, joined, percent, shortened

R = TypeVar("R")

_MOST_FINDINGS = 12  # with more comparisons than this, one sentence counts them, and they get no sentence each
_NAMED_CHANGES = 3  # the most changes between two versions that a sentence names as the cause of their difference
_PRINTED_CHANGES = 24  # the most changes between two versions that a terminal lists
_HELD_PLAN = (
    " After a change, the party keeps its plan unless a new one is clearly better, so a separate run of the changed "
    "version can give a somewhat different figure."
)


class CompareResult(StudyResult):
    """The result of `compare`.

    Attributes:
        scale: What was measured: `win-rate` or `margin`.
        differences: The main table, with a row for each comparison.
        changes: For two versions of one curse, each change between them with its share of the difference.
    """

    scale: str
    differences: list[DifferenceRow] = table()
    changes: list[ChangeRow] | None = table()

    def _describe(self) -> Document:
        rows, scale = self.differences, scale_named(self.scale, self.differences[0].counter)
        findings = [Finding(f"{self._name(row)}:", row.verdict) for row in rows]
        if len(rows) > _MOST_FINDINGS:
            lead = f"{sum(row.detectable for row in rows)} of the {len(rows)} comparisons"
            findings = [Finding(lead, f"show a detectable difference in {scale.noun}.")]
        findings += scale.hints(side.win_rate for row in rows for side in (row.before, row.after))
        tables = [self._main_table(), self._further_table()]
        for cell, changes in by_cell(self.changes or ()).items():
            title = f"What changed ({name})" if (name := cell_name(cell, rows)) else "What changed"
            changes.sort(key=lambda change: -abs(change.difference.value) if change.difference.known else 0)
            findings.append(Finding(f"{title}:", _largest_changes(changes, by_cell(rows)[cell][0])))
            tables.append(_changes_table(title, changes, unit_name(rows[0].counter, f"points of {scale.noun}")))
        return Document(f"{self.title}: a comparison", findings, tables)

    def _main_table(self) -> TextTable:
        """Return the table of the differences in win rate or in margin."""
        rows, scale, names = (
            self.differences,
            scale_named(self.scale, self.differences[0].counter),
            self._name_columns(),
        )
        columns: Columns[DifferenceRow] = {
            **names,
            "before": lambda row: value_text(row.before.estimate),
            "after": lambda row: value_text(row.after.estimate),
            **estimate_columns("difference", lambda row: row.difference),
            **cards_column(rows, lambda row: row.difference),
            "detectable": lambda row: "" if not row.difference.known else "yes" if row.detectable else "no",
            **old_way_column(rows, lambda row: row.way),
            "games": lambda row: f"{row.games:,}",
        }
        unit = unit_name(rows[0].counter, scale.points)
        about = f"Both sides play with the same luck. Differences are in {unit}."
        if _is_edit(rows[0]):
            about += _HELD_PLAN
        if len(rows) > 1:
            about += (
                f" A difference is detectable only if chance is unlikely to explain it among {len(rows)} comparisons."
            )
        dots = [Dot(self._name(row, short=True), row.difference, faint=not row.detectable) for row in rows]
        charts = dot_chart(f"Difference in {scale.noun}", unit, dots)
        about = f"{about} {scale.about}".strip()
        return TextTable.of(rows, columns, title=scale.noun.capitalize(), about=about, left=len(names), charts=charts)

    def _further_table(self) -> TextTable:
        """Return the table of the other differences between two versions, such as the change in a game's length."""
        rows, names = self.differences, self._name_columns()
        columns, charts = dict(names), []
        if rows[0].before.estimate.unit is not Unit.RATE:
            columns["win rate"] = lambda row: f"{percent(row.before.win_rate)} to {percent(row.after.win_rate)}"
            columns["other losses"] = lambda row: (
                f"{percent(row.before.other_losses)} to {percent(row.after.other_losses)}"
            )
        columns["actions"] = lambda row: with_interval(row.actions.difference)
        counts = [[row.actions for row in rows]]
        if any(row.revivals.before or row.revivals.difference.value for row in rows):
            columns["revivals"] = lambda row: with_interval(row.revivals.difference)
            counts.append([row.revivals for row in rows])
        for means in counts:
            dots = [
                Dot(self._name(row, short=True), mean.difference, faint=not mean.detectable)
                for row, mean in zip(rows, means, strict=True)
            ]
            charts += dot_chart(f"Difference in {means[0].name}", f"{means[0].name} in a game", dots)
        counted_columns = "actions and revivals" if "revivals" in columns else "actions"
        about = f"For {counted_columns}, this is the change in a game's mean with its 95% interval."
        return TextTable.of(rows, columns, title="How the games go", about=about, left=len(names), charts=charts)

    def _name_columns(self) -> Columns[DifferenceRow]:
        """Return the table columns that name each comparison: its player count, mode and agent, and any edit."""
        rows, columns = self.differences, dict(cell_columns(self.differences))
        if rows[0].variant == rows[0].cell.agent:
            columns["agent"] = lambda row: row.cell.agent
        return {"change": lambda row: shortened(row.variant, 60), **columns} if _is_edit(rows[0]) else columns

    def _name(self, row: DifferenceRow, *, short: bool = False) -> str:
        """Return a comparison's name for a finding. The `short` name, for a chart, leaves out what all rows share."""
        parts = [part for part in cell_name(row.cell, self.differences).split(", ") if part not in ("", row.variant)]
        if short and parts and len({other.variant for other in self.differences}) == 1:
            return ", ".join(parts)
        against = "" if short or row.baseline == "unchanged" else f" against {row.baseline}"
        return ", ".join([shortened(row.variant, 120) + against, *parts])


def old_way_column(rows: Sequence[R], way: Callable[[R], WayChange]) -> Columns[R]:
    """Return a table column with each edit's effect on the party's old way through the map, if any way changed."""

    def entry(row: R) -> str:
        return value_text(way(row).old_way_difference) or ("not possible" if way(row).replanned else "")

    return {"on the old way": entry} if any(way(row).replanned for row in rows) else {}


def unit_name(counter: str | None, otherwise: str = "points") -> str:
    """Return a unit such as `ticks of “tide”` for a deadline counter, or the text `otherwise` if there is none."""
    return f"ticks of “{counter}”" if counter else otherwise


def verdict(row: DifferenceRow, noun: str) -> str:
    """Return the outcome of one comparison in plain words. `noun` names what was measured, such as `win rate`."""
    if row.identical:
        return "no difference at all: the two play exactly the same games."
    rates = f"The win rate goes from {percent(row.before.win_rate)} to {percent(row.after.win_rate)}."
    sentences = [_headline(row, noun), rates]
    if row.actions.detectable:
        longer = "longer" if row.actions.difference.value > 0 else "shorter"
        sentences.append(f"Games are {_size(row.actions.difference)} actions {longer}.")
    if row.revivals.detectable:
        more = "more" if row.revivals.difference.value > 0 else "fewer"
        sentences.append(f"A game uses {_size(row.revivals.difference)} {more} revivals.")
    return " ".join([*sentences, *_way_sentences(row.way, unit_name(row.counter))])


def _way_sentences(way: WayChange, unit: str) -> list[str]:
    """Return sentences on how an edit changed the party's way through the map, and its effect on the old way."""
    if not way.replanned:
        return []
    sentences = ["The party takes another way than in the baseline."]
    if way.baseline_replanned:
        sentences = ["Both sides take another way than a run chooses for the baseline, because both win more on it."]
    if way.old_way_difference.known:
        old = way.old_way_difference
        sentences.append(f"On the old way the difference is {value_text(old)} {unit} ({interval_text(old)}).")
    return sentences


def _headline(row: DifferenceRow, noun: str) -> str:
    """Return the first sentence of a verdict: whether the edit makes the game easier or harder, and by how much."""
    difference, interval = row.difference, f"95% interval {interval_text(row.difference)}"
    if not difference.known:
        return f"{'the baseline' if row.before.estimate.reason else 'it'} has no {noun}, because {difference.reason}."
    if not row.detectable:
        allowing = ", allowing for the other comparisons" if difference.significant_sign else ""
        size = f"{value_text(difference)} {unit_name(row.counter)}"
        return f"no detectable difference in {noun}{allowing} ({size}, {interval})."
    cards = "" if difference.cards is None else f", which is worth {cards_text(difference.cards)} cards"
    size = f"{_size(difference)} {unit_name(row.counter, f'points of {noun}')}"
    return f"{'easier' if difference.value > 0 else 'harder'} by {size} ({interval}){cards}."


def _size(difference: Estimate) -> str:
    """Format a difference without its sign."""
    return value_text(difference).lstrip("+-")


def _is_edit(row: DifferenceRow) -> bool:
    """Return whether the two sides differ in their content, and not merely in their mode, agent or player count."""
    return row.variant not in cell_labels(row.cell).values()


def _largest_changes(changes: Sequence[ChangeRow], comparison: DifferenceRow) -> str:
    """Return sentences that name the changes which explain most of the difference. Pass them largest first."""
    count, measured = counted(len(changes), "change"), [row for row in changes if row.difference.known]
    if not measured:
        return f"{count}. They are too many to play one by one, or none can be played by itself."
    named = [f"{row.path} ({value_text(row.difference)})" for row in measured if row.difference.significant_sign]
    text = f"Most comes from {joined(named[:_NAMED_CHANGES])}." if named else "None has a detectable effect by itself."
    if (whole := comparison.difference).known and len(changes) > 1:
        rest = Estimate(whole.unit, whole.value - sum(row.difference.value for row in measured))
        size = f"{value_text(rest)} {unit_name(comparison.counter)}"
        text += f" Chance and the changes' combined effects account for the rest ({size})."
    return f"{count}. {text}"


def _changes_table(title: str, changes: Sequence[ChangeRow], unit: str) -> TextTable:
    """Return the table of the changes between two versions. Their shares are in `unit`, such as `points of margin`."""

    def described(row: ChangeRow) -> str:
        values = (shortened(words.value_text(value), 30) for value in (row.before, row.after))
        return row.change if row.before is None or row.after is None else " to ".join(values)

    dots = [Dot(row.path, row.difference, faint=not row.difference.significant_sign) for row in changes]
    return TextTable.of(
        changes,
        {
            "path": lambda row: row.path,
            "change": described,
            "where": lambda row: row.source,
            **estimate_columns("share", lambda row: row.difference),
        },
        title=title,
        about="Each change is measured twice: added to the first version, and removed from the second. Its share, in "
        f"{unit}, is the mean of the two. A change with no figure could not be played by itself.",
        left=3,
        brief=_PRINTED_CHANGES,
        charts=dot_chart("Each change's share", unit, dots),
    )
