"""The result of `train`: its rows, its agent file, and their description as findings, tables and charts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from sim7c.content.language.weights import Agent
from sim7c.content.readers.agentfiles import agent_file
from sim7c.outputs import Target, write_text
from sim7c.report import (
    CellRow,
    Document,
    Dot,
    Finding,
    Row,
    TextTable,
    Tick,
    cell_name,
    curve_chart,
    dot_chart,
    estimate_columns,
    figure,
    interval_text,
    unreported,
    value_text,
)
from sim7c.stats import Estimate, Unit
from sim7c.studies.common import StudyResult, table
from sim7c.studies.train.fitting import GenerationRow
from sim7c.words import counted, percent


class TrainingGainRow(CellRow):
    """The win rates of the starting and the trained agent in one set-up, on games that training did not use."""

    held_out: bool  # whether this row's curse was only used to test the trained agent, and not to train it
    added_strain: int
    # If not None, the handicap `added_strain` is a head start for the deadline counter of this name.
    counter: str | None
    games: int
    win_rate_before: float
    win_rate_after: float
    difference: Estimate = figure()


class WeightRow(Row):
    """One weight of the agent, before and after training."""

    weight: str
    before: float
    after: float


class TrainResult(StudyResult):
    """The result of `train`. Its tables are `differences`, `weights` and `generations`.

    Given a name that ends in .toml, `save` writes the trained agent.
    """

    ENDINGS: ClassVar[tuple[str, ...]] = (".toml", *StudyResult.ENDINGS)

    differences: list[TrainingGainRow] = table()
    weights: list[WeightRow] = table()
    generations: list[GenerationRow] = table()
    # The mean gain in win rate, under True for the curses that were left out of training and under False for the
    # others.
    _gains: dict[bool, Estimate] = unreported()
    _agent: Agent = unreported()

    @property
    def gain(self) -> dict[str, float]:
        """The mean gain in win rate (`difference`) over the set-ups trained on, with its interval `low` to `high`."""
        return _as_dictionary(self._gains[False])

    @property
    def held_out_gain(self) -> dict[str, float] | None:
        """The mean gain in win rate, with its interval, on the scenarios not trained on; None if there were none."""
        return _as_dictionary(self._gains[True]) if True in self._gains else None

    @property
    def improved(self) -> bool:
        """Whether the whole interval of `gain` lies above 0."""
        return self._gains[False].significant_sign > 0

    def agent_file(self) -> str:
        """Return the trained agent as the text of an agent file, which the option `agent` accepts once it is saved."""
        caveat = [self.stand_ins.footnote] if self.stand_ins.used else []
        remarks = ["Written by sim7c train.", *self.findings[: len(self._gains)], *caveat]
        return agent_file(self._agent, always=[row.weight for row in self.weights], remarks=remarks)

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {"improved": self.improved, "gain": self.gain, "held_out_gain": self.held_out_gain, **super().to_dict()}

    def _write(self, target: Target) -> Path:
        is_agent_file = target.path.suffix.lower() == ".toml"
        return write_text(target, self.agent_file()) if is_agent_file else super()._write(target)

    def _describe(self) -> Document:
        course: dict[Tick, Estimate] = {
            row.generation: Estimate(Unit.RATE, row.win_rate, row.worst, row.best) for row in self.generations
        }
        lines = {"candidates: mean, worst and best": course}
        weights = TextTable.of(
            self.weights,
            {
                "weight": lambda row: row.weight,
                "before": lambda row: f"{row.before:g}",
                "after": lambda row: f"{row.after:g}",
            },
            title="Weights",
            about="A weight that has little effect drifts at random, so a change does not prove that it matters.",
            charts=[curve_chart("During training", ("generation", "win rate"), lines)],
        )
        dots = [Dot(self._label(row), row.difference, not row.difference.significant_sign) for row in self.differences]
        gains = TextTable.of(
            self.differences,
            {
                "curse": lambda row: row.cell.curse,
                "players": lambda row: row.cell.players,
                "mode": lambda row: row.cell.mode,
                "trained on": lambda row: "no" if row.held_out else "yes",
                "added strain": lambda row: f"{row.added_strain:+} {row.counter or ''}".rstrip(),
                "before": lambda row: percent(row.win_rate_before),
                "after": lambda row: percent(row.win_rate_after),
                **estimate_columns("gain", lambda row: row.difference),
                "games": lambda row: f"{row.games:,}",
            },
            title="Gain on new games",
            about="The trained agent and the starting agent play the same games, none of which was used in training. "
            "Gains are in percentage points.",
            left=4,
            charts=dot_chart("Gain in win rate", "percentage points", dots),
        )
        return Document(f"{self.title}: training an agent", list(self._findings()), [weights, gains])

    def _findings(self) -> Iterator[Finding]:
        for held_out, gain in self._gains.items():
            cells = [row.cell for row in self.differences if row.held_out == held_out]
            interval = f"95% interval {interval_text(gain)}" + (f", mean of {len(cells)} cells" if cells[1:] else "")
            if gain.significant_sign:
                size, direction = value_text(gain).lstrip("+-"), "more" if gain.value > 0 else "less"
                verdict = f"it wins {size} points {direction} than {cells[0].agent} ({interval})."
            else:
                verdict = f"no detectable gain over {cells[0].agent} ({value_text(gain)} points, {interval})."
            yield Finding("Held out:" if held_out else "Where it was trained:", verdict)
        if any(row.added_strain for row in self.differences):
            yield Finding("At break-even:", "strain was added until the starting agent won half of its games.")
        if not self.improved:
            sizes = f"{counted(len(self.weights), 'weight')} in {counted(len(self.generations), 'generation')}"
            advice = f"try more --generations, a larger --batch or fewer --weights. This run fitted {sizes}."
            yield Finding("To gain more,", advice)

    def _label(self, row: TrainingGainRow) -> str:
        """Return the label of a row's curse and party in the chart of the trained agent's gains."""
        name = ", ".join(filter(None, [row.cell.curse, cell_name(row.cell, self.differences)]))
        return f"{name} (held out)" if row.held_out else name


def _as_dictionary(gain: Estimate) -> dict[str, float]:
    return {"difference": gain.value, "low": gain.low, "high": gain.high}
