"""What compiler/linking.py gains over numba's stock pipeline: in compile time, and in actions a second.

python -m benchmarks.compiling
"""

import json
import os
import tempfile
from statistics import median
from typing import Any

from benchmarks.measuring import measured

ROUNDS = 7


def run(stock: bool, games: int) -> tuple[dict[str, Any], float]:
    os.environ["SIM7C_STOCK_NUMBA"] = str(int(stock))
    cost = measured("run", "voracious-goddess", "--games", games, "--threads", 1, "--json")
    return json.loads(cost.out), cost.cpu_seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        (_, ours), (_, stock) = run(False, 1), run(True, 1)
        print(f"The first run: {ours:.0f} s linked and {stock:.0f} s stock, {stock / ours:.1f} times as long")
        rounds = [(run(False, 5000)[0], run(True, 5000)[0]) for _ in range(ROUNDS)]
    same = all(ours["cells"] == stock["cells"] for ours, stock in rounds)
    ratio = median(stock["seconds"] / ours["seconds"] for ours, stock in rounds)
    print(f"Linked code plays {ratio:.2f} times as fast; the results are {'the same' if same else 'DIFFERENT'}")


if __name__ == "__main__":
    main()
