"""Monte Carlo simulation and balancing for The 7th Continent. docs/api.md describes these names.

Each is imported when it is first used, so that a command loads only the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sim7c import sources  # noqa: F401  (first, so that it sees the source files before any is imported)

if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import AbstractContextManager

    from sim7c.api.advise import AdviseResult as AdviseResult
    from sim7c.api.advise import advise as advise
    from sim7c.api.cards import CardsResult as CardsResult
    from sim7c.api.cards import cards as cards
    from sim7c.api.catalogue import Catalogue as Catalogue
    from sim7c.api.catalogue import catalogue as catalogue
    from sim7c.api.check import CheckResult as CheckResult
    from sim7c.api.check import check as check
    from sim7c.api.compare import CompareResult as CompareResult
    from sim7c.api.compare import compare as compare
    from sim7c.api.designing import Written as Written
    from sim7c.api.designing import apply as apply
    from sim7c.api.designing import export as export
    from sim7c.api.designing import new as new
    from sim7c.api.designing import schema as schema
    from sim7c.api.explain import ExplainResult as ExplainResult
    from sim7c.api.explain import explain as explain
    from sim7c.api.game import Choice as Choice
    from sim7c.api.game import Game as Game
    from sim7c.api.game import Observation as Observation
    from sim7c.api.hunt import CraftOdds as CraftOdds
    from sim7c.api.hunt import HuntOdds as HuntOdds
    from sim7c.api.hunt import craft_odds as craft_odds
    from sim7c.api.hunt import hunt_odds as hunt_odds
    from sim7c.api.margin import MarginResult as MarginResult
    from sim7c.api.margin import margin as margin
    from sim7c.api.odds import DrawOdds as DrawOdds
    from sim7c.api.odds import draw_odds as draw_odds
    from sim7c.api.prices import PricesResult as PricesResult
    from sim7c.api.prices import prices as prices
    from sim7c.api.replay import ReplayResult as ReplayResult
    from sim7c.api.replay import replay as replay
    from sim7c.api.report import ReportResult as ReportResult
    from sim7c.api.report import write_report as write_report
    from sim7c.api.robust import RobustResult as RobustResult
    from sim7c.api.robust import robust as robust
    from sim7c.api.route import RouteResult as RouteResult
    from sim7c.api.route import route as route
    from sim7c.api.run import RunResult as RunResult
    from sim7c.api.run import read_results as read_results
    from sim7c.api.run import run as run
    from sim7c.api.solve import SolveResult as SolveResult
    from sim7c.api.solve import solve as solve
    from sim7c.api.study import StudyResult as StudyResult
    from sim7c.api.study import TextTable as TextTable
    from sim7c.api.sweep import SweepResult as SweepResult
    from sim7c.api.sweep import sweep as sweep
    from sim7c.api.train import TrainResult as TrainResult
    from sim7c.api.train import train as train
    from sim7c.api.tune import TuneResult as TuneResult
    from sim7c.api.tune import tune as tune
    from sim7c.api.verify import VerifyResult as VerifyResult
    from sim7c.api.verify import verify as verify
    from sim7c.content.scenario import Scenario as Scenario
    from sim7c.content.scenario import load as load
    from sim7c.errors import Cancelled as Cancelled
    from sim7c.errors import InputError as InputError
    from sim7c.runner.progress import Progress as Progress

__version__ = "0.2.0"

# No name may be that of a subpackage (`odds`, `report`): importing the one would hide the other.
_HOMES = {
    "AdviseResult": "api.advise",
    "Cancelled": "errors",
    "CardsResult": "api.cards",
    "Catalogue": "api.catalogue",
    "CheckResult": "api.check",
    "Choice": "api.game",
    "CompareResult": "api.compare",
    "CraftOdds": "api.hunt",
    "DrawOdds": "api.odds",
    "ExplainResult": "api.explain",
    "Game": "api.game",
    "HuntOdds": "api.hunt",
    "InputError": "errors",
    "MarginResult": "api.margin",
    "Observation": "api.game",
    "PricesResult": "api.prices",
    "Progress": "runner.progress",
    "ReplayResult": "api.replay",
    "ReportResult": "api.report",
    "RobustResult": "api.robust",
    "RouteResult": "api.route",
    "RunResult": "api.run",
    "Scenario": "content.scenario",
    "SolveResult": "api.solve",
    "StudyResult": "api.study",
    "SweepResult": "api.sweep",
    "TextTable": "api.study",
    "TrainResult": "api.train",
    "TuneResult": "api.tune",
    "VerifyResult": "api.verify",
    "Written": "api.designing",
    "advise": "api.advise",
    "apply": "api.designing",
    "cards": "api.cards",
    "catalogue": "api.catalogue",
    "check": "api.check",
    "compare": "api.compare",
    "craft_odds": "api.hunt",
    "draw_odds": "api.odds",
    "explain": "api.explain",
    "export": "api.designing",
    "hunt_odds": "api.hunt",
    "load": "content.scenario",
    "margin": "api.margin",
    "new": "api.designing",
    "prices": "api.prices",
    "read_results": "api.run",
    "replay": "api.replay",
    "robust": "api.robust",
    "route": "api.route",
    "run": "api.run",
    "schema": "api.designing",
    "solve": "api.solve",
    "sweep": "api.sweep",
    "train": "api.train",
    "tune": "api.tune",
    "verify": "api.verify",
    "write_report": "api.report",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim7c' has no attribute '{name}'")
    return getattr(import_module(f"sim7c.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _progress_bar() -> "AbstractContextManager[Callable[[Progress], None]]":
    """Return the command line's bar, for `progress=True`. It is wired up here so that `api` need not import `cli`."""
    from sim7c.cli.progress import progress_bar

    return progress_bar()
