"""The balance target that a curse have several ways through it that win about as often as its best way."""

from dataclasses import dataclass, replace

from typing_extensions import override

from sim7c.runner import Variant
from sim7c.stats import Estimate, Unit
from sim7c.studies.tune.editions import Edition
from sim7c.studies.tune.figures import UndirectedFigure
from sim7c.studies.ways.study import compared_ways


@dataclass(frozen=True)
class WayGap(UndirectedFigure):
    """How far the win rate of the Nth best way through a curse lies below that of the best way. N is `place`.

    The ways are those that `sim7c ways` compares. If there are too few of them, the gap is 100 points.
    """

    place: int

    name = "gap between ways"

    @override
    def variants(self, edition: Edition) -> list[Variant]:
        held = edition.variant(self.cell).edited()
        ways, _ = compared_ways(held.way_holder)
        return [replace(held, way=way) for way in ways if way.is_possible_in(held.scenario)]

    @override
    def estimate(self, edition: Edition) -> Estimate:
        runner = edition.scale.runner
        ranked = sorted(self.variants(edition), key=lambda variant: -runner.tally(variant).win_rate.value)
        if len(ranked) < self.place:
            return Estimate(Unit.RATE, 1.0).exact()
        return replace(runner.difference(ranked[0], ranked[self.place - 1]), unit=Unit.RATE)
