"""Setting the estimated effects of higher costs and needs beside the effects that paired games measure."""

import numpy as np

from sim7c.runner import CellSpec, Variant
from sim7c.runner.base_variants import load_engine
from sim7c.runner.break_even import at_its_limit
from sim7c.runner.way_choice import private_runner
from sim7c.studies.difficulty.costs import MOST_GAMES, estimate_costs


def estimated_and_played(scenario, games, *, costs, needs):
    """Return the estimated and the played change at break-even, for the costs and needs of the commonest actions."""
    load_engine()
    with private_runner() as runner:
        even = at_its_limit(runner, Variant(CellSpec(scenario, 1, "normal", "steady")))
        rows = sorted(estimate_costs(runner, even, MOST_GAMES), key=lambda row: -row.times)

        def played(path):
            runner.play([even, edited := even.edited(f"{path}+=1")], games)
            return runner.difference(edited, even).value

        with_needs = [row for row in rows if row.need][:needs]
        return {
            "costs": [(row.estimate, played(row.path)) for row in rows[:costs]],
            "needs": [(row.need_estimate, played(f"{row.action}.need")) for row in with_needs],
        }


def agreement(pairs):
    """Return the correlation and the median absolute error of some pairs of an estimated and a played change."""
    estimated, played = np.array(pairs).T
    return np.corrcoef(estimated, played)[0, 1], np.median(np.abs(estimated - played))
