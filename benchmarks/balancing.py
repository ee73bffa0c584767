"""The balancing tools on voracious-goddess at break-even: what pairing saves, a tuning, every card, and robustness.

python -m benchmarks.balancing [pairing] [tune] [cards] [robust]
"""

import sys
from statistics import quantiles

import sim7c
from sim7c.runner import CellSpec, Variant

CURSE = "voracious-goddess"
THREADS = 2
MOVE, TOLERANCE, COSTS = 0.15, 0.02, 24
CHECK = {"games": 40_000, "seed": 987_654, "threads": THREADS}


def costs_paid(scenario: sim7c.Scenario) -> list[str]:
    """The cost of each action that is taken at least once in four games, the most often taken first."""
    cell, games = Variant(CellSpec(scenario, 1, "normal", "steady")).built(), 1000
    taken = dict(zip(cell.names.actions, cell.play(0, 0, games).statistics["actions"]["taken"], strict=True))
    return [f"{one.path}.cost" for one in sorted(taken, key=lambda one: -taken[one]) if taken[one] >= games / 4]


def pairing(scenario: sim7c.Scenario) -> None:
    """The paired variance over the independent one, for cost +1 on every fourth of those actions."""
    changes = [f"{path}+=1" for path in costs_paid(scenario)[::4]]
    result = sim7c.compare(scenario, change=changes, each=True, games=2000, threads=THREADS)
    low, middle, high = quantiles(1 - result.summary["variance_saved"])
    print(f"pairing: variance ratio {middle:.2f} in the median of {len(changes)} (quartiles {low:.2f}, {high:.2f})")


def tune(scenario: sim7c.Scenario) -> None:
    """Down and up by 15 points over the costs paid most often, each checked by plain runs on another seed."""

    def rate(changes: dict[str, int]) -> float:
        overrides = [f"{path}={value}" for path, value in changes.items()]
        return float(sim7c.run(scenario, overrides=overrides, **CHECK).summary["win_rate"][0])

    start, vary = rate({}), [f"{path}+=-2..2" for path in costs_paid(scenario)[:COSTS]]
    for target in (start - MOVE, start + MOVE):
        result = sim7c.tune(scenario, vary=vary, target=target, tolerance=TOLERANCE, threads=THREADS)
        edits = result.changes
        undone = [rate({path: value for path, value in edits.items() if path != one}) - target for one in edits]
        print(f"tune: {start:.1%} to {target:.1%} over {len(vary)} costs, {_effort(result)}; reached: {result.reached}")
        print(f"  {edits}")
        print(f"  off target by {rate(edits) - target:+.1%}; with one edit undone,", *(f"{gap:+.1%}" for gap in undone))


def cards(scenario: sim7c.Scenario) -> None:
    """The whole base pack, every action and every hunting ground, at the default sizes."""
    result = sim7c.cards(scenario, threads=THREADS)
    table, counts = result.summary, {name: len(table) for name, table in result.tables.items()}
    reach = (table["high"] - table["low"]).median() / 2
    print(f"cards: {counts}, {_effort(result)}; a worth is known to {reach:.1%} in the median")


def robust(scenario: sim7c.Scenario) -> None:
    """Four modes, at the default sizes."""
    result = sim7c.robust(scenario, threads=THREADS)
    print(f"robust: {result.worlds} plausible games, {_effort(result)}", *result.findings, sep="\n  ")


def _effort(result: sim7c.TuneResult | sim7c.CardsResult | sim7c.RobustResult) -> str:
    return f"{result.games:,} games in {result.seconds:.0f} s on {THREADS} threads"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (pairing, tune, cards, robust)}
    strain = round(sim7c.margin(CURSE, games=1000).summary["margin"][0])
    for name in sys.argv[1:] or parts:
        parts[name](sim7c.load(CURSE, overrides=[f"rules.strain={strain}"]))
