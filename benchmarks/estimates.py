"""How well the estimates in `explain`'s table `costs` match played edits at break-even.

python -m benchmarks.estimates [CURSE ...] [--games N]

A curse is a shipped one, or the number of a generated one, which gets a clock if the number is divisible by 3. The
default curses had no part in the choice of the method's constants.
"""

import argparse

import sim7c
from tests.support.curses import generated_curse
from tests.support.estimates import agreement, estimated_and_played


def main() -> None:
    """Print the correlation and the median error for each curse."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("curses", nargs="*", default=["200", "202", "204", "dark-chest"])
    parser.add_argument("--games", type=int, default=2000, help="the games for each played edit")
    options = parser.parse_args()
    for name in options.curses:
        scenario = generated_curse(int(name), clock=int(name) % 3 == 0) if name.isdigit() else sim7c.load(name)
        for kind, pairs in estimated_and_played(scenario, options.games, costs=20, needs=8).items():
            correlation, error = agreement(pairs)
            print(f"{name}: {len(pairs)} {kind}, correlation {correlation:.2f}, median error {100 * error:.1f} points")


if __name__ == "__main__":
    main()
