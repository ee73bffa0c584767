"""`sim7c tune`."""

from typing import Annotated, Any

from typer import Option

import sim7c
from sim7c.cli import options, output, studies


@options.with_play_options()
def command(
    scenario: options.ScenarioName,
    vary: Annotated[
        list[str],
        Option(
            metavar="PATH=LO..HI", help="Whole numbers that may change; also globs and PATH+=LO..HI. May be repeated."
        ),
    ],
    target: Annotated[
        list[str],
        Option(metavar="RATE", help="A win rate (0.6) or a band (0.55..0.65); easy=0.8 or 4=0.7 is for those cells."),
    ],
    tolerance: Annotated[float, Option(metavar="RATE", help="How far from a target rate is near enough.")] = 0.02,
    out: studies.OutWithToml = None,
    json: options.Json = False,
    **play: Any,
) -> None:
    """Find the fewest and smallest edits that bring win rates to a target.

    The winner is confirmed on fresh seeds; --games and --precision are for those games. The scenario's own files are
    never altered: --out FILE.toml writes the edits as an overlay.
    """
    result = sim7c.tune(scenario, vary=vary, target=target, tolerance=tolerance, out=out, **play)
    studies.show(result, json=json)
    if result.changes and not json and not any(path.suffix.lower() == ".toml" for path in out or ()):
        output.say(f"\nThe overlay, which --out FILE.toml would write:\n\n{result.overlay()}")
