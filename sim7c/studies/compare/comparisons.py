"""Comparing an edited game with its baseline, game by game, and the table row that holds all their differences."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from sim7c.report import CellRow, Row, figure, interval_only, unreported
from sim7c.runner import Budget, Variant
from sim7c.stats import Z_95, Estimate, Unit, mean
from sim7c.studies.common import Scale
from sim7c.studies.common.held_ways import can_take_way_of, on_best_ways
from sim7c.studies.compare.agent_errors import is_agent_error
from sim7c.tables.ways import Way


class ComparedSide(Row):
    """The results of one side of a comparison: before or after the edit. Its keys end in `_before` or `_after`."""

    side: Literal["before", "after"] = unreported()
    estimate: Estimate = unreported()  # the win rate or the margin, whichever the study measures
    win_rate: float
    other_losses: float

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as JSON data. If the study measures margins, the margin is among them."""
        data, margin = super().to_dict(), self.estimate
        if margin.unit is Unit.MARGIN:
            data |= {"margin": margin.value if margin.known else None, "cards": margin.cards, "reason": margin.reason}
        return {f"{key}_{self.side}": value for key, value in data.items()}


class MeanDifference(Row):
    """How the mean of something that is counted in each game, such as `actions`, differs from the baseline's."""

    name: str = unreported()
    before: float
    difference: Estimate = figure()
    detectable: bool

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as JSON data, with the name of what is counted at the start of each key."""
        return {f"{self.name}_{key}": value for key, value in super().to_dict().items()}


class WayChange(Row):
    """Whether an edit made the party change its way through the curse, and the edit's effect on the old way.

    Attributes:
        replanned: Whether the edited game takes another way.
        baseline_replanned: Whether the baseline takes another way too, because it wins more on one that an edited
            game took.
        old_way_difference: The difference when both sides keep the old way. It is measured only if a side has left
            that way, and the edited game could have kept it.
    """

    replanned: bool
    baseline_replanned: bool
    old_way_difference: Estimate


class DifferenceRow(CellRow):
    """How an edited game's results differ from its baseline's, when both play the same games."""

    baseline: str
    variant: str
    games: int
    before: ComparedSide
    after: ComparedSide
    difference: Estimate = figure()
    # If a deadline limits the party, the name of its counter. Margins then measure time to spare, in its steps.
    counter: str | None
    # The difference's interval with a Bonferroni correction, so that the intervals of all rows hold simultaneously.
    joint: Estimate = interval_only()
    detectable: bool  # whether the difference is significant after correcting for the number of comparisons
    identical: bool  # whether both sides have the same tables and plan, and therefore play exactly the same games
    way: WayChange
    # Whether an edit that can only help made the agent significantly worse, or one that can only hurt made it better.
    agent_error: bool
    variance_saved: float | None  # the share of the win rates' sampling variance that playing the same games removed
    actions: MeanDifference
    revivals: MeanDifference
    verdict: str = ""


class Comparison(NamedTuple):
    """An edited game (`variant`), and the baseline that it is compared with. Both play the same game numbers."""

    variant: Variant
    baseline: Variant

    def difference(self, scale: Scale) -> Estimate:
        """Return the edited game's measured value minus the baseline's. It is exactly 0 if they are the same game."""
        difference = scale.difference(*self)
        return difference.exact() if self.variant == self.baseline else difference

    def on_best_ways(self, more_rivals: Iterable[Way] = (), *, search: bool = False) -> "Comparison":
        """Return the comparison after each side has been allowed to switch to a better way through the curse.

        Both sides choose from the same ways, which include `more_rivals`. `search` also allows a new search for ways.
        """
        (variant,), baseline = on_best_ways([self.variant], self.baseline, more_rivals, search=search)
        return Comparison(variant, baseline)

    def way_change(self, held: "Comparison", scale: Scale, budget: Budget) -> WayChange:
        """Return whether the edited game or its baseline now takes another way through the map.

        `held` is this comparison as it was before any other way was tried. If a side has changed its way, further games
        measure the difference between the two on the old way, which is returned too.
        """
        old_way, difference = held.baseline.played_way, scale.unmeasured
        replanned, baseline_replanned = (side.played_way != old_way for side in self)
        if (replanned or baseline_replanned) and can_take_way_of(*held):
            on_old_way = held._replace(variant=replace(held.variant, way=old_way))
            scale.play_against([on_old_way], budget)
            difference = on_old_way.difference(scale)
        return WayChange(replanned=replanned, baseline_replanned=baseline_replanned, old_way_difference=difference)

    def measure(self, held: "Comparison", scale: Scale, budget: Budget, joint_z: float = Z_95) -> DifferenceRow:
        """Play both sides until their difference meets the budget, and return all their differences.

        Args:
            held: This comparison as it was before any other way through the curse was tried.
            scale: What to measure. Both sides must keep their wins and their games' lengths; see `Keep`.
            budget: The number of games, or the precision that the difference must reach.
            joint_z: The number of standard errors by which a difference must exceed 0 to count as detectable.
        """
        identical = self.variant.built().plays_like(self.baseline.built())
        scale.play_side_by_side(self.variant, self.baseline, budget)
        difference, joint = scale.difference(*self), scale.difference(*self, joint_z)
        if identical:
            difference = joint = difference.exact()
        after, before = map(scale.runner.tally, self)
        value_after, value_before = scale.paired_values(*self)

        def paired(name: str) -> np.typing.NDArray[np.float64]:
            """Return one statistic for each game that both sides played.

            Row 0 is the edited game's, and row 1 the baseline's.
            """
            return np.array([tally.column(name)[: min(after.games, before.games)] for tally in (after, before)], float)

        def mean_difference(name: str) -> MeanDifference:
            new, old = paired(name)
            detectable = len(new) > 1 and mean(new - old, joint_z).significant_sign != 0
            return MeanDifference(
                name=name, before=float(old.mean()), difference=mean(new - old), detectable=detectable
            )

        won_after, won_before = paired("won")
        unpaired_variance = won_after.var() + won_before.var()
        return DifferenceRow(
            cell=self.variant.cell.key,
            baseline=self.baseline.description,
            variant=self.variant.description,
            games=difference.games,
            before=ComparedSide(
                side="before",
                estimate=value_before,
                win_rate=float(won_before.mean()),
                other_losses=before.other_losses,
            ),
            after=ComparedSide(
                side="after", estimate=value_after, win_rate=float(won_after.mean()), other_losses=after.other_losses
            ),
            difference=difference,
            counter=scale.counter,
            joint=joint,
            detectable=joint.significant_sign != 0,
            identical=identical,
            agent_error=is_agent_error(self.variant, self.baseline, joint),
            variance_saved=float(1 - (won_after - won_before).var() / unpaired_variance) if unpaired_variance else None,
            actions=mean_difference("actions"),
            revivals=mean_difference("revivals"),
            way=self.way_change(held, scale, budget),
        )
