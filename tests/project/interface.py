"""Lists today's public names, parameters, attributes, flags, JSON keys and columns, one on each line.

`python -m tests.project.interface` prints the list. The files `interface*.txt` under `tests/released/` hold only those
lines that the user docs of a release show, because only those are promised to keep working.
"""

import dataclasses
import inspect
import re
import tempfile
from contextlib import chdir
from pathlib import Path

import typer

import sim7c
from sim7c.cli.app import app
from tests.support.command import CASES, ROOT, sim7c as command

KEPT = ROOT / "tests" / "released"
ISLAND, COST = KEPT / "island.toml", "cards.cliff.actions.climb.cost"
FEW = ["--games", 20]
COMMANDS = [
    ["run", ISLAND, *FEW, "--out", "games.parquet"],
    ["report", ISLAND, *FEW, "--players", 1, "--mode", "normal"],
    ["replay", ISLAND, 0],
    ["advise", ISLAND, "--position", KEPT / "position.toml", *FEW],
    ["check", ISLAND],
    ["list", ISLAND],
    ["odds", "3+/2"],
    ["odds"],
    ["route", CASES / "trek.csv", "--games", 64],
    ["solve", CASES / "gamble.toml", *FEW],
    ["compare", ISLAND, "--change", f"{COST}+=1", *FEW],
    ["sweep", ISLAND, "--vary", f"{COST}=1..2", *FEW],
    ["cards", ISLAND, *FEW],
    ["tune", ISLAND, "--vary", f"{COST}=1..2", "--target", 0.5, "--tolerance", 0.2, *FEW],
    ["robust", ISLAND, "--worlds", 16, "--mode", "normal,gentle", "--agent", "steady", *FEW],
    ["train", CASES / "ledge.toml", "--generations", 1, *FEW],
    ["new", "new.toml"],
    ["export", ISLAND, "exported"],
    ["margin", ISLAND, *FEW],
    ["explain", ISLAND, *FEW],
    ["prices", ISLAND, "--pairs", *FEW],
    ["verify", ISLAND, "--goal", "wins at least 1%", *FEW],
    ["apply", ISLAND, "applied", "--set", f"{COST}+=1"],
    ["hunt", "2/2", "--tier", "2=6"],
    ["craft", "3+/0", "--for", "2+/3", "--uses", 3, "--bonus", 1],
    ["hunt", "2/2", "--tier", "2=6", "--walk", 3],
    ["costs", ISLAND, *FEW],
    ["ways", CASES / "atoll.toml", *FEW],
]
# Below these keys stand a scenario's own names, or events that depend on how a game goes.
OPEN_ENDED = {"changes", "events", "routes", "weights"}


def parameters(name, function):
    """Yield a line for each way to pass each parameter, by name or by position, and another if it may be left out."""
    declared = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, parameter in enumerate(declared):
        by_position = [f"argument {place}"] if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD else []
        for way in (parameter.name, *by_position):
            yield f"{name}({way})"
            if parameter.default is not parameter.empty:
                yield f"{name}({way}) optional"


def python_names():
    for name in sim7c.__all__:
        value = getattr(sim7c, name)
        yield name
        if inspect.isfunction(value) or name == "Game":
            yield from parameters(name, value)
        if inspect.isclass(value):
            fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
            for member in {*fields, *dir(value)} - {*dir(Exception), *dir(tuple)}:
                if not member.startswith("_"):
                    yield f"{name}.{member}"
                    if inspect.isfunction(method := getattr(value, member, None)):
                        yield from parameters(f"{name}.{member}", method)


def flags():
    for name, subcommand in typer.main.get_command(app).commands.items():
        arguments = [parameter for parameter in subcommand.params if parameter.param_type_name == "argument"]
        yield from (f"sim7c {name} argument {place}" for place in range(len(arguments)))
        for option in (parameter for parameter in subcommand.params if parameter not in arguments):
            yield from (f"sim7c {name} {flag}" for flag in (*option.opts, *option.secondary_opts))


def keys(prefix, value):
    if isinstance(value, list):
        for entry in value:
            yield from keys(prefix, entry)
    elif isinstance(value, dict):
        for key, entry in value.items():
            yield f"{prefix}.{key}"
            if key not in OPEN_ENDED:
                yield from keys(f"{prefix}.{key}", entry)


def outputs():
    for arguments in COMMANDS:
        yield from keys(f"{arguments[0]} --json ", command(*arguments, "--json").json)
    saved = sim7c.read_results("games.parquet")
    for name, table in {**saved.tables, "games": saved.games}.items():
        yield from (f"table {name}.{column}" for column in table.columns)


def interface(folder):
    with chdir(folder):
        return {*python_names(), *flags(), *outputs()}


def released():
    """Return the lines that the releases so far have promised to keep."""
    return {line for path in KEPT.rglob("interface*.txt") for line in path.read_text(encoding="utf-8").splitlines()}


def _quoted(text):
    """Return the words that a text of the docs shows as code. An attribute keeps its dot."""
    return set(re.findall(r"\.?\w+", " ".join(re.findall("`([^`\n]+)`", text))))


def documented(lines):
    """Return the lines that today's docs show. `--help` shows every flag, and each option is a keyword too."""
    api, results = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("api.md", "results.md"))
    keys, words, passages = _quoted(results), _quoted(api), list(map(_quoted, re.split(r"\n\n|\n\|", api)))

    def is_shown(line):
        owner, dot, name = line.rpartition(".")
        if " --json ." in line or line.startswith("table "):
            return name in keys
        if not dot:
            return True
        member, _, parameter = name.partition(")")[0].partition("(")
        # Every result has the first two methods. Any other member counts only if it is described beside its class.
        described = member in ("save", "to_text") or any({owner, f".{member}"} <= passage for passage in passages)
        return described and (not parameter or parameter in words)

    return set(filter(is_shown, lines))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(*sorted(interface(Path(scratch))), sep="\n")
