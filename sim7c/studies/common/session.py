"""The steps that every study goes through, from its options to its saved result.

with StudySession("sweep", options, default_games=5000) as session:
    cells = session.cells([session.load(scenario)])
    scale = session.start(cells, variants=len(cells))
    scale.play(variants := [Variant(cell) for cell in cells], session.budget)
    return session.finish(SweepResult, points=[scale.row(variant) for variant in variants])
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any, TypeVar

from sim7c.cancellation import cancellable
from sim7c.content.standins import stand_ins
from sim7c.report import claim_outputs
from sim7c.runner import CellSpec, PlayOptions, Session
from sim7c.runner.base_variants import load_engine
from sim7c.runner.check_notes import log_findings
from sim7c.runner.stopping import require_finishable
from sim7c.stats import Estimate
from sim7c.studies.common.margins import scale_named
from sim7c.studies.common.result import StudyResult
from sim7c.studies.common.scales import Scale, WinRates

R = TypeVar("R", bound=StudyResult)


class StudySession(Session):
    """One call of a study. Use it in a `with` block.

    Args:
        command: The command's name, for messages and for the name of its checkpoint.
        options: The call's shared options. If they have a `scale`, the user's `precision` applies to that scale.
        default_games: The games to play if the user gives neither `games` nor `precision`. It may be a mapping with a
            number for `win-rate` and one for `margin`.
    """

    def __init__(self, command: str, options: PlayOptions, *, default_games: int | Mapping[str, int]) -> None:
        self.scale_type = scale_named(str(options.get("scale", WinRates.name)))
        default = default_games if isinstance(default_games, int) else default_games[self.scale_type.name]
        super().__init__(
            command, options, self.scale_type.budget(options["games"], options["precision"], default=default)
        )

    def start(
        self,
        cells: Sequence[CellSpec],
        *,
        endings: Sequence[str] = StudyResult.ENDINGS,
        variants: int = 0,
        **settings: object,
    ) -> Scale:
        """Check the outputs, log the scenarios' faults, start the threads or the cluster, and load the engine.

        Args:
            cells: The combinations of scenario, player count, mode and agent that the study plays.
            endings: The file extensions that the option `out` may have. Pass them if the result has its own `ENDINGS`.
            variants: About how many versions of the game will be measured. A study that would take days is refused.
            **settings: The call's own arguments that decide its games. They are part of the checkpoint's name.

        Returns:
            The object that plays and measures those versions. Its `runner` is also this session's `runner`.
        """
        require_finishable(self.command, variants * self.scale_type.cost(self.budget))
        inputs = [cell.scenario for cell in cells]
        outputs = claim_outputs(self.options["out"], inputs, endings, force=self.options["force"])
        log_findings(cell.scenario for cell in cells)
        self.open(cells, outputs, scale=self.scale_type.name, **settings)
        if self.budget.games:
            load_engine()
        self._cells, self._started = cells, time.perf_counter()
        return self.scale_type(self.runner)

    def totals(self) -> dict[str, float]:
        """Return the `games` that this call has played, how many of them `stalled`, and the `seconds` taken."""
        return {
            "games": sum(tally.games for tally in self.runner.tallies),
            "stalled": sum(tally.stalled for tally in self.runner.tallies),
            "seconds": time.perf_counter() - self._started,
        }

    def result(self, result_type: type[R], *, precise: Iterable[Estimate] = (), **fields: Any) -> R:
        """Build the study's result from `fields`, adding the seed, game counts and other common fields that they lack.

        `precise` holds the estimates that the user's `precision` applies to.
        """
        from sim7c.engine.games import RULES_VERSION

        played = {(id(cell.scenario), cell.mode): cell for cell in self._cells}.values()
        common: dict[str, Any] = {
            **self.totals(),
            "seed": self.seed,
            "precision": self.budget.precision,
            "precision_reached": all(self.budget.met(estimate.half_width) for estimate in precise),
            "rules_version": RULES_VERSION,
            "stand_ins": reduce(or_, (stand_ins(cell.scenario, [cell.mode]) for cell in played)),
            "scenarios": list({id(cell.scenario): cell.scenario for cell in played}.values()),
        }
        return result_type(**common | fields)

    def finish(self, result_type: type[R], *, precise: Iterable[Estimate] = (), **fields: Any) -> R:
        """Stop playing, and return the `result` with these fields after writing it to the call's outputs."""
        result = self.result(result_type, precise=precise, **fields)
        self.stop_playing()
        return replace(result, files=tuple(cancellable(result._write, target) for target in self.outputs))
