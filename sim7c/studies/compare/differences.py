"""Paired differences in win rate, length, revivals and margin, with intervals corrected for multiple comparisons."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from sim7c.cancellation import cancellable
from sim7c.runner import Budget, CellSpec, Variant
from sim7c.runner.blocks import Span
from sim7c.runner.pairs import Pairs, joint_z
from sim7c.runner.trials import Trial, Trials, stalls_of
from sim7c.stats.intervals import Interval, Z
from sim7c.studies.common import Margins
from sim7c.studies.common.scales import Measure
from sim7c.studies.compare.agent_errors import certain_direction

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

MEANS = ("actions", "revivals")
_GRAIN = 32  # the games of the first block, and so of the first estimate


@dataclass
class Comparison:
    """A cell beside its baseline. Only sums are kept, so any number of games fits in memory."""

    baseline: str
    variant: str
    before: CellSpec
    after: CellSpec
    identical: bool = False  # the two come to the same tables and plan, so the difference is known to be 0
    replanned: bool = False  # the agent plans another way over the map
    sums: dict[str, Pairs] = field(default_factory=lambda: dict.fromkeys(("wins", "stalls", *MEANS), Pairs()))

    def interval(self, z: float = Z) -> Interval:
        """Return the confidence interval of the difference in win rate."""
        return Interval(0.0, 0.0) if self.identical else self.sums["wins"].rate_interval(z)

    def shows_agent_error(self, joint: Interval | Measure) -> bool:
        """Whether the difference surely goes against a change that can only help, or only hurt."""
        found = int(joint.low > 0) - int(joint.high < 0)
        return found != 0 and certain_direction(self.before, self.after) == -found

    def estimate(self) -> dict[str, Any]:
        """Return the difference in win rate so far, as a row of a progress update."""
        wins = self.sums["wins"]
        figures = {"variant": self.variant, "games": wins.games, "difference": wins.difference}
        return self.after.key._asdict() | figures | self.interval()._asdict()


def play(comparisons: Sequence[Comparison], trials: Trials, budget: Budget) -> None:
    """Play each comparison until the budget is met by its difference in win rate."""
    for place, comparison in enumerate(comparisons):
        before, after = trials.variant(Trial(comparison.before)), trials.variant(Trial(comparison.after))
        old, new = cancellable(before.built), cancellable(after.built)
        comparison.identical = old.plays_like(new)
        comparison.replanned = _way(old) != _way(new)
        work = partial(_paired, before, after, trials.seed)
        prepare = partial(_build, before, after)
        played, half_width = 0, 1.0
        while (total := budget.next_total(played, half_width)) > played:
            each = max(total, budget.expected_total(played, half_width))
            trials.expected = trials.played + 2 * (each * (len(comparisons) - place) - played)
            for block in trials.blocks(
                [Span(work, played, total - played, _GRAIN, join=_joined, prepare=prepare)], variants=2
            ):
                comparison.sums = _joined(comparison.sums, block.result)
                trials.progress.estimate(place, comparison.estimate)
            played, half_width = total, comparison.interval().half_width
        trials.stalled += comparison.sums["stalls"].before + comparison.sums["stalls"].after


def rows(comparisons: Sequence[Comparison]) -> list[dict[str, Any]]:
    """Return a row for each comparison. A difference is detectable if its joint interval leaves out 0."""
    z = joint_z(len(comparisons))
    table = []
    for comparison in comparisons:
        wins, joint = comparison.sums["wins"], comparison.interval(z)
        row = {
            **comparison.after.key._asdict(),
            "baseline": comparison.baseline,
            "variant": comparison.variant,
            "games": wins.games,
            "win_rate_before": wins.mean_before,
            "win_rate_after": wins.mean_after,
            "difference": wins.difference,
            **comparison.interval()._asdict(),
            "joint_low": joint.low,
            "joint_high": joint.high,
            "detectable": joint.low > 0 or joint.high < 0,
            "identical": comparison.identical,
            "replanned": comparison.replanned,
            "agent_error": comparison.shows_agent_error(joint),
            "variance_saved": wins.variance_saved,
        }
        for name in MEANS:
            sums = comparison.sums[name]
            own, joint = sums.mean_interval(), sums.mean_interval(z)
            row |= {
                f"{name}_before": sums.mean_before,
                f"{name}_difference": sums.difference,
                f"{name}_low": own.low,
                f"{name}_high": own.high,
                f"{name}_detectable": sums.games > 1 and (joint.low > 0 or joint.high < 0),
            }
        table.append(row)
    return table


def margin_rows(
    comparisons: Sequence[Comparison], trials: Trials, budget: Budget, scale: Margins
) -> list[dict[str, Any]]:
    """Play each comparison on the scale of margins, and return its row. The win rates in it are at no added strain."""
    z, table = joint_z(len(comparisons)), []
    bases = {id(one.before): Trial(one.before) for one in comparisons}
    for place, comparison in enumerate(comparisons):
        trials.expected = trials.played + 2 * scale.cost(budget) * (len(comparisons) - place)
        before, after = bases[id(comparison.before)], Trial(comparison.after)
        identical = trials.cell(before).plays_like(trials.cell(after))
        scale.play_as_they_are(trials, [before, after], budget)
        scale.play_against(trials, {after: before}, budget)
        own, joint = scale.difference(after, before), scale.difference(after, before, z)
        if identical and own.known:
            own = joint = Measure(own.games, 0.0, 0.0, 0.0, 0.0, own.cards_per_point)
        row = {
            **comparison.after.key._asdict(),
            "baseline": comparison.baseline,
            "variant": comparison.variant,
            "games": own.games,
            **own.columns("difference"),
            "difference_cards": own.cards,
            **joint.ends("joint_"),
            "detectable": joint.low > 0 or joint.high < 0,
            "identical": identical,
            "replanned": _way(trials.cell(before)) != _way(trials.cell(after)),
            "agent_error": comparison.shows_agent_error(joint),
        }
        for side, trial, margin in zip(("before", "after"), (before, after), scale.sides(after, before), strict=True):
            figures = {"win_rate": trial.rate, "other_losses": trial.other_losses, "reason": margin.reason}
            figures["margin"] = margin.value if margin.known else None
            row |= {f"{name}_{side}": figure for name, figure in figures.items()}
        table.append(row)
    return table


def _way(cell: "Cell") -> list[str]:
    return [cell.names.sites[stage.site].number for stage in cell.plan.stages if stage.site]


def _build(*variants: Variant) -> None:
    for variant in variants:
        variant.built()


def _paired(before: Variant, after: Variant, seed: int, first: int, count: int) -> dict[str, Pairs]:
    old, new = (side.rows(seed, first, count, weighted=True) for side in (before, after))
    wins, stalls = Pairs.of_scores(old["score"], new["score"]), Pairs.of(stalls_of(old), stalls_of(new))
    return {"wins": wins, "stalls": stalls, **{name: Pairs.of(old[name], new[name]) for name in MEANS}}


def _joined(earlier: dict[str, Pairs], later: dict[str, Pairs]) -> dict[str, Pairs]:
    return {name: sums + later[name] for name, sums in earlier.items()}
