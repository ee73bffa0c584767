"""Testing whether another way through a curse wins significantly more often than the one that the party takes.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.
"""

from collections.abc import Sequence

from sim7c.runner.base_variants import BaseVariant
from sim7c.runner.playing import Runner

Looks = Sequence[tuple[int, float]]
"""When alternative ways are tested against the current one.

Each pair gives a number of games, and the lead in win rate that an alternative needs by then in order to play on. None
plays on after the last test.
"""

QUICK_LOOKS: Looks = (160, 0.02), (480, 0.02), (1440, 0.025), (3600, 1.0)
# A more patient schedule of tests. It plays about twice as many games as `QUICK_LOOKS`, but it seldom drops a way that
# wins 5 points more just because that way's first games were unlucky.
THOROUGH_LOOKS: Looks = (240, -0.025), (720, 0.005), (1800, 0.015), (3600, 1.0)
_RIVAL_Z = 2.6  # an alternative way through the curse must win more by this many standard errors to be adopted


def better_rival(
    runner: Runner, held: BaseVariant, rivals: Sequence[BaseVariant], looks: Looks = QUICK_LOOKS
) -> BaseVariant | None:
    """Return the alternative in `rivals` that wins most, if it is significantly better than the current choice, `held`.

    All of them play the same games. The result is None if no alternative is significantly better. If these games were
    made harder or easier by moving a deadline, the best way, which may be `held`, is then tested against the others
    with the real deadline.
    """
    best = _significantly_better(runner, held, rivals, looks) or held
    best = best_with_real_deadline(runner, best, [variant for variant in (held, *rivals) if variant is not best])
    return None if best is held else best


def best_with_real_deadline(runner: Runner, leader: BaseVariant, rivals: Sequence[BaseVariant]) -> BaseVariant:
    """Return `leader`, unless one of `rivals` wins significantly more once their deadline is no longer moved.

    An earlier deadline favours ways that spend cards to save time, even if the party really has time to spare.
    """
    if not (leader.strained_counter and leader.strain):
        return leader
    real = {rival.strained(-rival.strain): rival for rival in rivals}
    better = _significantly_better(runner, leader.strained(-leader.strain), list(real), QUICK_LOOKS)
    return real[better] if better else leader


def _significantly_better(
    runner: Runner, held: BaseVariant, rivals: Sequence[BaseVariant], looks: Looks
) -> BaseVariant | None:
    """Return the variant in `rivals` that wins most, or None if none wins significantly more than `held`."""
    for games, least_lead in looks:
        runner.play([held, *rivals] if rivals else [], games)
        gains = {rival: runner.difference(rival, held, _RIVAL_Z) for rival in rivals}
        best = max(gains, key=lambda rival: gains[rival].value, default=None)
        if best and gains[best].low > 0:
            return best
        rivals = [rival for rival, gain in gains.items() if gain.value > least_lead]
    return None
