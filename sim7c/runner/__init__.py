"""Playing many games: on threads or a Dask cluster, with progress updates, checkpoints and a cache.

Start with `base_variants.py` for what is played, `tally.py` for what is counted, and `playing.py` for the loop.
"""

from sim7c.runner.arguments import Names, names, texts, whole_number
from sim7c.runner.cells import CellKey, CellSpec, grid
from sim7c.runner.labels import Labels
from sim7c.runner.options import PlayOptions, ScaledOptions, StudyOptions, with_play_options
from sim7c.runner.playing import Runner
from sim7c.runner.progress import progress_columns
from sim7c.runner.results import CellResult
from sim7c.runner.session import Scenarios, Session
from sim7c.runner.stopping import Budget, Request, StoppingRule, until_precise
from sim7c.runner.tally import LOST, OUTCOMES, STALLED, WON, Keep, Tally
from sim7c.runner.variants import Variant

__all__ = [
    "LOST",
    "OUTCOMES",
    "STALLED",
    "WON",
    "Budget",
    "CellKey",
    "CellResult",
    "CellSpec",
    "Keep",
    "Labels",
    "Names",
    "PlayOptions",
    "Request",
    "Runner",
    "ScaledOptions",
    "Scenarios",
    "Session",
    "StoppingRule",
    "StudyOptions",
    "Tally",
    "Variant",
    "grid",
    "names",
    "progress_columns",
    "texts",
    "until_precise",
    "whole_number",
    "with_play_options",
]
