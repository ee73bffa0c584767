"""The options that commands share. A command gives each its default: `players: Players = "1"`."""

from typing import Annotated

from typer import Argument, Option

ScenarioName = Annotated[
    str, Argument(metavar="SCENARIO", help="A scenario file or a shipped curse; a+b plays both at once.")
]
Players = Annotated[str, Option("--players", metavar="COUNTS", help="Player counts: 2, 1-4 or 1,3.")]
Modes = Annotated[str, Option("--mode", metavar="MODES", help="Modes, such as normal,easy+prodigy.")]
Agents = Annotated[str, Option("--agent", metavar="AGENTS", help="Who decides, such as steady,expert or FILE.toml.")]
Games = Annotated[
    int | None,
    Option("--games", metavar="N", help="Games for each cell of the table; with --precision, the most to play."),
]
Precision = Annotated[
    float | None,
    Option("--precision", metavar="HALF_WIDTH", help="Play until the 95% interval is this narrow: 0.01 is +/-1 point."),
]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same games.")]
Threads = Annotated[int | None, Option("--threads", metavar="N", help="Threads to play on.  [default: all cores]")]
Cluster = Annotated[
    str | None,
    Option("--cluster", metavar="local|ADDRESS", help="Play on Dask: on new processes here, or a scheduler's workers."),
]
Resume = Annotated[bool, Option("--resume", help="Go on from where the same command was stopped.")]
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="PATH=VALUE", help="Change a value; also +=, -= and *=, and globs. May be repeated."),
]
Curses = Annotated[
    list[str] | None,
    Option("--curse", metavar="ID", help="Play these curses, not those that the file defines: a or a+b."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Position = Annotated[str | None, Option("--position", metavar="FILE.toml", help="Start every game from this position.")]
PlayersOrPosition = Annotated[
    str | None, Option("--players", metavar="COUNTS", help="2, 1-4 or 1,3.  [default: 1, or the position's]")
]
ModesOrPosition = Annotated[
    str | None,
    Option("--mode", metavar="MODES", help="Such as normal,easy+prodigy.  [default: normal, or the position's]"),
]
