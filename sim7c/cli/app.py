"""The list of commands, in the groups and the order of `--help`.

A command uses the public Python names only when it runs, so that `--help` imports no slow library.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import sim7c
from sim7c.cli import check, options, output, replay, run, table, train, tune, workbench
from sim7c.cli.declaring import REQUIRED, Argument, GroupedHelp, Option, Parameters, command

BROWSER, TABLE, DIFFICULTY = "In your browser", "At the table", "How hard a curse is"
DESIGN, FILES, ADVANCED = "For designers", "Scenario files", "Advanced"

app = typer.Typer(
    cls=GroupedHelp,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sim7c {sim7c.__version__}")
        raise typer.Exit


@app.callback()
def _sim7c(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Simulate and balance the board game The 7th Continent (unofficial)."""


def add(group: str, name: str, function: Callable[..., None], text: str | None = None) -> None:
    """Register a function that is decorated with `command` as a subcommand, listed under the heading `group`.

    Its help is `text`, or else the function's docstring.
    """
    app.command(name, help=text, rich_help_panel=group)(function)


def add_study(group: str, name: str, text: str, /, **own: Argument | Option | None) -> None:
    """Add the command for a study, which calls the public function of the same name and prints its result.

    Args:
        group: The heading under which `--help` lists the command.
        name: The name of the command and of the function.
        text: The command's help. Its first line is the summary in the list of commands.
        **own: The study's own parameters, under the function's keywords. SCENARIO, --out, --json and the shared
            options are added. An own parameter replaces the shared one of the same name, and None leaves that one out.
    """

    def study(json: bool, **given: Any) -> None:
        output.show_study(getattr(sim7c, name)(**given, progress=True), json=json)

    add(group, name, command(options.of_a_study(**own))(study), text)


def add_file_command(name: str, text: str, parameters: Parameters, *, function: str = "") -> None:
    """Register a subcommand that calls a public sim7c function and prints the result.

    The function has the same name as the subcommand, unless `function` gives another name.
    """

    def call(json: bool, **given: Any) -> None:
        output.show(getattr(sim7c, function or name)(**given), json=json)

    add(FILES, name, command({**parameters, "json": options.JSON})(call), text)


add(BROWSER, "workbench", workbench.workbench)

add(TABLE, "odds", table.odds)
add(TABLE, "hunt", table.hunt)
add(TABLE, "craft", table.craft)
add(TABLE, "route", table.route)
add_study(
    TABLE,
    "advise",
    """Say which action to take next from a position.

    Each action plays up to 5,000 games, unless --games or --precision (of the differences) says otherwise.
    """,
    players=Option("--players COUNT", "[default: 1, or the position's]"),
    mode=Option("--mode MODE", "[default: normal, or the position's]"),
    agent=Option("--agent AGENT", "Who plays on after the action.", default="expert"),
    games=Option("--games N", "The most games for each action.", int),
)

add(DIFFICULTY, "report", run.report)
add(DIFFICULTY, "run", run.run)
add_study(
    DIFFICULTY,
    "margin",
    """Say how many cards a party has to spare.

    The margin is the strain (forced discards for every 100 cards drawn) at which half of the games are won. Unlike a
    win rate, it still tells curses, modes and cards apart when nearly every game is won or lost.
    """,
    games=Option("--games N", "Games at each strain; with --precision, the most to play.", int),
    precision=Option("--precision POINTS", "Play until the margin is known to within this.  [default: 1]", float),
)
add_study(
    DIFFICULTY,
    "explain",
    """Say why parties lose, and how far they get.

    Finds the costliest actions and effects. Plays 4,800 games, and up to as many without each leading cause, unless
    --games or --precision says otherwise.
    """,
)
add_study(
    DIFFICULTY,
    "costs",
    """Estimate what each action's cost and need do to the win rate.

    Reads 400 unchanged games, and plays no edit. --games can raise that number to 1,000.
    """,
    precision=None,
)
add_study(
    DIFFICULTY,
    "ways",
    """Compare the ways through a curse.

    Says how much the order of the goals matters, and whether each ending, branch and detour is worth taking. Each way
    plays 400 games, unless --games or --precision says otherwise.
    """,
)
add(DIFFICULTY, "replay", replay.replay)

add_study(
    DESIGN,
    "compare",
    """Say whether a change makes a curse easier or harder.

    Plays two versions on the same seeds. Give --change or a second scenario; or several modes, as in --mode
    normal,easy, to compare the first with the rest. Each side plays 10,000 games, unless --games or --precision (of the
    difference) says otherwise.
    """,
    other=Argument("OTHER", "A second scenario, such as an overlay.", default=None),
    change=options.CHANGE,
    baseline=Option("--baseline PATH=VALUE", "A change to the first side alone. May be repeated.", list[str]),
    each=Option("--each", "Judge each --change by itself, not all together.", default=False),
    breakdown=Option(
        "--breakdown/--no-breakdown", "With OTHER: list each change, and its share of the difference.", default=True
    ),
    scale=options.SCALE,
)
add_study(
    DESIGN,
    "sweep",
    """Try every value of one or two numbers in a range.

    The values that a glob names move together. Each point plays 5,000 games, unless --games or --precision says
    otherwise.
    """,
    vary=Option(
        "--vary PATH=LO..HI",
        "Also LO..HI:STEP, A,B,C and PATH+=LO..HI. Give it twice for a heat map.",
        list[str],
        REQUIRED,
    ),
    scale=options.SCALE,
)
add_study(
    DESIGN,
    "cards",
    """Say what each card, character and action is worth.

    Also flags the cards that are useless or far too strong. By default the most games go to the cards, costs and
    actions that matter most. With --games or --precision, every one of them is played to that budget.
    """,
    only=Option("--only IDS", "Value only these cards or characters; globs are allowed.", list[str]),
    built_in=Option("--built-in", "Value the built-in cards too, and not only those of your own files.", default=False),
    scale=options.SCALE,
)
add_study(
    DESIGN,
    "prices",
    """Say whether each card's cost is fair for what it does.

    --games is for each strain (by default 200, and more for a card that stands out), and --precision is in points of
    margin.
    """,
    only=Option("--only IDS", "Price only these cards; globs are allowed.", list[str]),
    built_in=Option("--built-in", "Price the built-in cards too, and not only those of your own files.", default=False),
    pairs=Option("--pairs/--no-pairs", "Look for synergies and redundancies.", default=False),
)
add(DESIGN, "tune", tune.tune)
add(DESIGN, "verify", tune.verify)

add_file_command(
    "new",
    """Write a small curse to start from.

    It is a commented TOML file, or a workbook with notes and drop-down lists.
    """,
    {
        "path": Argument("FILE", "A .toml or .xlsx name, which the curse takes.", Path, Path("my-curse.toml")),
        "force": options.FORCE,
    },
)
add(FILES, "check", check.check)
add_file_command(
    "list",
    "List curses, modes, agents, cards or assumed values.",
    {
        "scenario": Argument("SCENARIO", "A file or a built-in curse.  [default: all that is built in]", default=None),
        "topics": Option(
            "--show TOPICS",
            "Any of curses, goals, ways, modes, agents, characters, cards, actions, rules, assumptions, values and "
            "map.",
            default="curses,modes,agents,characters",
            separator=",",
        ),
        "overrides": options.OVERRIDES,
    },
    function="catalogue",
)
add_file_command(
    "export",
    """Write a scenario's cards and actions as spreadsheets.

    The folder holds all of the scenario, with its stand-in flags and assumed values, and plays the same games.
    """,
    {
        "scenario": options.SCENARIO,
        "out": Argument("FOLDER", "It gets scenario.toml and the sheets. Or one FILE.xlsx.", Path),
        "sheets": Option("--sheets FORMAT", "csv or xlsx.", default="csv"),
        "own": Option("--own", "Leave out what comes from built-in packs.", default=False),
        "overrides": options.OVERRIDES,
        "curses": options.CURSES,
        "force": options.FORCE,
    },
)
add_file_command(
    "apply",
    """Write a copy of your files with some values changed.

    Each --set is made in its cell or on its line. Other sheets, columns, formulas, formats and comments stay as they
    are. The originals are never altered.
    """,
    {
        "scenario": options.SCENARIO,
        "out": Argument(
            "FOLDER", "It gets a copy of your files. Or an overlay, FILE.toml, or your one workbook's new name.", Path
        ),
        "overrides": options.OVERRIDES,
        "curses": options.CURSES,
        "force": options.FORCE,
    },
)
add(
    FILES, "schema", lambda: output.print_json(sim7c.schema()), "Print the JSON Schema of a scenario file, for editors."
)

add_study(
    ADVANCED,
    "robust",
    """Say which conclusions hold if assumed values are wrong.

    Also says which real cards to enter first. Each cell plays 100 to 400 games in each plausible game, unless --games
    or --precision says otherwise.
    """,
    scenario=None,
    scenarios=Argument("SCENARIO...", "Files or built-in curses; several are ranked.", list[str]),
    change=options.CHANGE,
    worlds=Option("--worlds N", "Plausible games to sample: a power of two.", int, 128),
    conclusions_only=Option(
        "--conclusions-only", "Leave out which assumptions matter, which is most of the work.", default=False
    ),
    mode=options.modes("normal,easy,prodigy,hardcore, or the position's"),
    agent=Option("--agent AGENTS", "The agents to sample.  [default: novice,steady,expert]", separator=","),
    scale=options.SCALE,
)
add(ADVANCED, "train", train.train)
add_study(
    ADVANCED,
    "solve",
    """Find the exact best win rate of a very small scenario.

    Also measures how far each agent falls short of it. The scenario must be on one terrain, with a small deck and no
    cards kept, so that its decisions are which action to take and how many cards to draw.
    """,
    agent=Option("--agent AGENTS", "Who to measure.  [default: all]", separator=","),
    games=Option("--games N", "Games for each agent; 0 only solves.  [default: 10,000]", int),
)
