# The public names. None may be that of a subpackage (such as `odds` or `report`), because one would hide the other.

from .authoring.catalogue import Catalogue as Catalogue, catalogue as catalogue
from .authoring.check import CheckResult as CheckResult, check as check
from .authoring.writing import Written as Written, apply as apply, export as export, new as new, schema as schema
from .companion.cards import TableCards as TableCards, table_cards as table_cards
from .companion.draws import DrawOdds as DrawOdds, draw_odds as draw_odds
from .companion.hunts import (
    CraftOdds as CraftOdds,
    HuntOdds as HuntOdds,
    craft_odds as craft_odds,
    hunt_odds as hunt_odds,
)
from .companion.route import RouteResult as RouteResult, route as route
from .content.loading import load as load
from .content.scenario import Scenario as Scenario
from .errors import Cancelled as Cancelled, InputError as InputError
from .report.document import TextTable as TextTable
from .runner.progress import Progress as Progress
from .single_games.game import Choice as Choice, Game as Game, Observation as Observation
from .single_games.replay import ReplayResult as ReplayResult, replay as replay
from .studies.advise.call import advise as advise
from .studies.advise.result import AdviseResult as AdviseResult
from .studies.cards.call import (
    CardsResult as CardsResult,
    PricesResult as PricesResult,
    cards as cards,
    prices as prices,
)
from .studies.common.result import StudyResult as StudyResult
from .studies.compare.call import compare as compare
from .studies.compare.result import CompareResult as CompareResult
from .studies.compare.sweep import SweepResult as SweepResult, sweep as sweep
from .studies.difficulty.costs_call import CostsResult as CostsResult, costs as costs
from .studies.difficulty.explain import ExplainResult as ExplainResult, explain as explain
from .studies.difficulty.margin import MarginResult as MarginResult, margin as margin
from .studies.difficulty.report import ReportResult as ReportResult, write_report as write_report
from .studies.robust.call import RobustResult as RobustResult, robust as robust
from .studies.run.call import RunResult as RunResult, read_results as read_results, run as run
from .studies.solve.call import SolveResult as SolveResult, solve as solve
from .studies.train.call import train as train
from .studies.train.result import TrainResult as TrainResult
from .studies.tune.call import tune as tune
from .studies.tune.result import TuneResult as TuneResult
from .studies.tune.verify import VerifyResult as VerifyResult, verify as verify
from .studies.ways.call import WaysResult as WaysResult, ways as ways

__version__: str
