"""Monte Carlo simulation and balancing for The 7th Continent. docs/api.md describes these names.

Each is imported when it is first used, so that a command loads only the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sim7c.api.catalogue import Catalogue as Catalogue
    from sim7c.api.catalogue import catalogue as catalogue
    from sim7c.api.check import CheckResult as CheckResult
    from sim7c.api.check import check as check
    from sim7c.api.designing import Written as Written
    from sim7c.api.designing import export as export
    from sim7c.api.designing import new as new
    from sim7c.api.designing import schema as schema
    from sim7c.api.game import Choice as Choice
    from sim7c.api.game import Game as Game
    from sim7c.api.game import Observation as Observation
    from sim7c.api.odds import DrawOdds as DrawOdds
    from sim7c.api.odds import draw_odds as draw_odds
    from sim7c.api.replay import ReplayResult as ReplayResult
    from sim7c.api.replay import replay as replay
    from sim7c.api.report import ReportResult as ReportResult
    from sim7c.api.report import write_report as write_report
    from sim7c.api.route import RouteResult as RouteResult
    from sim7c.api.route import route as route
    from sim7c.api.run import RunResult as RunResult
    from sim7c.api.run import read_results as read_results
    from sim7c.api.run import run as run
    from sim7c.api.solve import SolveResult as SolveResult
    from sim7c.api.solve import solve as solve
    from sim7c.content.scenario import Scenario as Scenario
    from sim7c.content.scenario import load as load
    from sim7c.errors import InputError as InputError

__version__ = "0.1.0"

# No name may be that of a subpackage (`odds`, `report`): importing the one would hide the other.
_HOMES = {
    "Catalogue": "api.catalogue",
    "CheckResult": "api.check",
    "Choice": "api.game",
    "DrawOdds": "api.odds",
    "Game": "api.game",
    "InputError": "errors",
    "Observation": "api.game",
    "ReplayResult": "api.replay",
    "ReportResult": "api.report",
    "RouteResult": "api.route",
    "RunResult": "api.run",
    "Scenario": "content.scenario",
    "SolveResult": "api.solve",
    "Written": "api.designing",
    "catalogue": "api.catalogue",
    "check": "api.check",
    "draw_odds": "api.odds",
    "export": "api.designing",
    "load": "content.scenario",
    "new": "api.designing",
    "read_results": "api.run",
    "replay": "api.replay",
    "route": "api.route",
    "run": "api.run",
    "schema": "api.designing",
    "solve": "api.solve",
    "write_report": "api.report",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim7c' has no attribute '{name}'")
    return getattr(import_module(f"sim7c.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
