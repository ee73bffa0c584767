"""Balance: the price list, and tuning to goals."""

from sim7c.workbench.views.base import Context, View
from sim7c.workbench.views.party import PartyControls
from sim7c.workbench.views.prices import Prices
from sim7c.workbench.views.sharing import Sharing
from sim7c.workbench.views.tuning import Tuning


class BalanceView(View):
    """Both studies are long, so each waits for its button, and goes on while other views are shown."""

    TITLE, ICON = "Balance", "balance"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._parts = [PartyControls(context), Tuning(context), Prices(context)]
        self._sharing = Sharing(context)

    def refresh(self) -> None:
        self._sharing.jobs = [job for lane in ("tuning", "prices") if (job := self.workspace.jobs.latest(lane))]
        for part in (*self._parts, self._sharing):
            part.refresh()
