"""How a run scales: with its games, with its threads, and with the size of the continent. Each from the shell.

python -m benchmarks.scaling [games] [memory] [cells] [threads] [capacity]
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.measuring import ROOT, Measured, measured
from sim7c import limits, load
from sim7c.content import survey

CURSE = "voracious-goddess"
SHORT = ROOT / "tests" / "cases" / "ledge.toml"
GAMES = 10_000  # for each of 1-4 players
ROUNDS = 3
_FIRST_NUMBER = 1000  # above every shipped card


def run(*arguments: object) -> tuple[dict[str, Any], Measured]:
    cost = measured("run", *arguments, "--json")
    if cost.code:
        sys.exit(cost.err)
    return json.loads(cost.out), cost


def quickest(*runs: tuple[object, ...]) -> list[dict[str, Any]]:
    """The runs take turns, so that a busy spell of the machine falls on all alike."""
    rounds = [[run(*arguments, "--players", "1-4")[0] for arguments in runs] for _ in range(ROUNDS)]
    return [min(results, key=lambda result: result["seconds"]) for results in zip(*rounds, strict=True)]


def actions_a_second(result: dict[str, Any]) -> float:
    return sum(cell["games"] * cell["mean_actions"] for cell in result["cells"]) / result["seconds"]


def games() -> None:
    few, many = (
        one["seconds"] for one in quickest(*((CURSE, "--games", n, "--threads", 1) for n in (GAMES // 2, GAMES * 5)))
    )
    print(f"Ten times the games: {few:.2f} s and {many:.2f} s of play, {many / few:.2f} times as long")


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for words, options in (("counted", ()), ("saved with --out", ("--out", Path(folder, "games.parquet")))):
            few, many = (run(SHORT, "--games", count, *options)[1].megabytes for count in (10**6, 10**7))
            print(f"Peak memory, short games {words}: {few:.0f} MB for 1 million, {many:.0f} MB for 10 million")


def cells() -> None:
    modes = "normal,easy,prodigy,hardcore,immortal,easy+prodigy,immortal+prodigy,prodigy+hardcore"
    agents = "novice,steady,expert,cautious,reckless,random,novice+first-time,steady+first-time,expert+first-time"
    result, cost = run(CURSE, "--games", 10, "--players", "1-4", "--mode", modes, "--agent", agents)
    print(f"Peak memory, {len(result['cells'])} cells of 10 games: {cost.megabytes:.0f} MB")


def threads() -> None:
    one, two = map(actions_a_second, quickest(*((CURSE, "--games", GAMES, "--threads", n) for n in (1, 2))))
    print(f"Two threads: {one:,.0f} and {two:,.0f} actions a second, {two / one:.2f} times as fast")


def capacity() -> None:
    with tempfile.TemporaryDirectory() as folder:
        padded = Path(folder, "padded.toml")
        padded.write_text(padding(), encoding="utf-8")
        plain, full = map(
            actions_a_second, quickest(*((one, "--games", GAMES, "--threads", 1) for one in (CURSE, padded)))
        )
    print(
        f"Padded to {limits.CARDS:,} cards: {plain:,.0f} and {full:,.0f} actions a second, {full / plain:.2f} as fast"
    )


def padding() -> str:
    """The curse with another land that it never visits, of terrains with an event and an Exploration card each."""
    content = load(CURSE).content
    room = limits.CARDS - sum(card.copies for card in content.cards.values() if not card.face)
    action_room = limits.ACTIONS - len(list(survey.actions(content))) - 64  # some actions are the rules' own
    terrains, lines = room // 3, ["format = 1", f'include = ["{CURSE}"]', "areas.far = {}"]
    deed = '{ type = "search", cost = 2, need = 2, success = ["recover 1"], failure = ["discard 1"] }'
    deeds = ", ".join(f"deed{number} = {deed}" for number in range((action_room - terrains) // room))
    for index in range(room):
        number = _FIRST_NUMBER + index
        if index < terrains:
            ways = (("west", number - 1, index > 0), ("east", number + 1, index < terrains - 1))
            arrows = ", ".join(f"{way} = {other}" for way, other, joined in ways if joined)
            keys = f'kind = "terrain", number = {number}, area = "far", arrows = {{ {arrows} }}'
            keys += f", events = [{number + terrains}]"
        elif index < 2 * terrains:
            keys = f'kind = "permanent", number = {number}'
        else:
            keys = 'kind = "temporary", area = "far"'
        move = "move = { cost = 2 }, " * (index < terrains)
        lines.append(f"cards.far{index} = {{ {keys}, actions = {{ {move}{deeds} }} }}")
    return "\n".join(lines)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (games, memory, cells, threads, capacity)}
    run(SHORT, "--games", 1)  # compiles, if need be
    for name in sys.argv[1:] or parts:
        parts[name]()
