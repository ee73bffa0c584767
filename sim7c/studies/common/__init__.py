"""What the studies share: running one call, measuring by win rate or by margin, and the base class of results."""

from sim7c.studies.common.harms import Harms
from sim7c.studies.common.margins import Margins, scale_named
from sim7c.studies.common.result import StudyResult, table
from sim7c.studies.common.rows import MarginRow, WinRateRow
from sim7c.studies.common.scales import Scale, WinRates, is_extreme
from sim7c.studies.common.session import StudySession

__all__ = [
    "Harms",
    "MarginRow",
    "Margins",
    "Scale",
    "StudyResult",
    "StudySession",
    "WinRateRow",
    "WinRates",
    "is_extreme",
    "scale_named",
    "table",
]
