"""The Balance view, which adjusts a curse to meet the designer's targets and estimates what each card is worth."""

from typing_extensions import override

from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.party import PartyControls
from sim7c.workbench.views.prices import PricesPanel
from sim7c.workbench.views.sharing import DownloadsPanel
from sim7c.workbench.views.tuning import TuningPanel


class BalanceView(View):
    """Shows the panel that searches for balancing edits, and the list of what each card is worth.

    Both calculations are slow, so each starts only when its button is pressed, and continues while other views are
    shown.
    """

    TITLE, ICON = "Balance", "balance"
    NEEDS_FINISHED_CURSE = True

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._parts = [PartyControls(context), TuningPanel(context), PricesPanel(context)]
        self._downloads = DownloadsPanel(context)

    @override
    def refresh(self) -> None:
        self._downloads.jobs = [job for queue in ("tuning", "prices") if (job := self.workspace.jobs.latest(queue))]
        for part in (*self._parts, self._downloads):
            part.refresh()
