"""How well the estimates in `explain`'s table `costs` match played edits at break-even.

python -m benchmarks.estimates [CURSE ...] [--games N]

A curse is a shipped one, or the number of a generated one, which gets a clock if the number is divisible by 3. The
default curses had no part in the choice of the method's constants.
"""

import argparse

import sim7c
from tests.support.curses import generated_curse
from tests.support.estimates import agreement, estimated_and_played


def show(title: str, pairs: list[tuple[float, float]]) -> None:
    """Print how well some estimates agree with the played changes that they are paired with."""
    correlation, error = agreement(pairs)
    print(f"{title}: {len(pairs)} edits, correlation {correlation:.2f}, median error {100 * error:.1f}", flush=True)


def main() -> None:
    """Print the correlation, and the median error in points, for the costs of each curse and for all the needs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("curses", nargs="*", default=["222", "224", "225", "226", "227"])
    parser.add_argument("--games", type=int, default=4000, help="the games for each played edit")
    options = parser.parse_args()
    needs = []
    for name in options.curses:
        scenario = generated_curse(int(name), clock=int(name) % 3 == 0) if name.isdigit() else sim7c.load(name)
        pairs = estimated_and_played(scenario, options.games, costs=20, needs=8)
        needs += pairs["needs"]
        show(f"{name}, costs", pairs["costs"])
    # One curse's needs differ by little more than the sampling error of a played edit, so they are taken together.
    show("All the needs", needs)


if __name__ == "__main__":
    main()
