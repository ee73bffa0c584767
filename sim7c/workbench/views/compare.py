"""The Compare view, which sets curses and modes side by side and says which is harder."""

from typing_extensions import override

import sim7c
from sim7c.words import joined
from sim7c.workbench.comparing import ComparedCurse, answers
from sim7c.workbench.curves import Row
from sim7c.workbench.jobs import Job
from sim7c.workbench.other_curses import BUILT_IN, OtherCurse
from sim7c.workbench.state import overrides_of
from sim7c.workbench.views.base import View, ViewContext
from sim7c.workbench.views.party import PartyControls, mode_labels
from sim7c.workbench.views.sharing import DownloadsPanel
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.widgets import Checkboxes, Fragment, box, panel
from sim7c.workbench.wording import mode_name, party_in_words

_MAX_FILES_OFFERED = 12


class CompareView(View):
    """Plays the ticked curses in the ticked modes with one party. The open curse is played with its edits."""

    TITLE, ICON, HEADING, NEEDS_SCENARIO = "Compare", "compare_arrows", "Which is harder?", False

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._files = self.workspace.folders.scenario_files(self.workspace.state.uploads)[:_MAX_FILES_OFFERED]
        # A token that is new on each visit to the view. It makes the view reread files that are not open, since those
        # are not watched for changes.
        self._visit = object()
        self._ticked: list[str] = []
        with panel("Answer", classes="wide"):
            self._answer = Fragment(name="answer")
            self._status = JobStatus(self)
            self._table = Fragment(name="comparison")
        with panel("What to compare"):
            self._curses = Checkboxes("Curses", self._tick_curse).classes("column")
            self._modes = Checkboxes("Modes", self._tick_mode)
            self._left_out = Fragment(name="left out")
        with box("stack"):
            self._party = PartyControls(context, unfolded=True, with_mode=False)
        self._downloads = DownloadsPanel(context, report=False)

    @override
    def refresh(self) -> None:
        self._party.refresh()
        (listing,) = self.workspace.jobs.schedule("listing", [BUILT_IN])
        if not listing.succeeded or self.workspace.loading:
            self._status.follow([listing])
            return
        party = self.workspace.state.party.model_copy(deep=True)
        curses, modes = self._choose_curses(listing.data["curses"]), self._choose_modes(listing.data)
        specs = [curse.win_rates(party, modes) for curse in curses]
        jobs = self.workspace.jobs.schedule("live", [*specs, *(curse.margin(party, modes[0]) for curse in curses)])
        rates, margins = jobs[: len(curses)], jobs[len(curses) :]
        results = [self._result(*parts) for parts in zip(curses, rates, margins, strict=True)]
        played = all(job.finished for job in rates)
        self._answer.show("comparison_answer", answers(party_in_words(party), results, modes) if played else None)
        invented = any(job.result.stand_ins.used for job in rates if job.succeeded)
        self._table.show("comparison", results, {mode: mode_name(mode) for mode in modes}, party.seed, invented)
        self._status.follow([job for job in jobs if not job.error])
        self._downloads.jobs = jobs
        self._downloads.refresh()

    def _choose_curses(self, built_in: list[Row]) -> list[OtherCurse]:
        """Offer the open curse, the built-in ones and the user's files, and return those that are ticked."""
        workspace, offered = self.workspace, dict[str, OtherCurse]()
        if opened := workspace.opened:
            overrides = overrides_of(workspace.draft.edits)
            name = workspace.edited.scenario.title + (" with your edits" if overrides else "")
            offered[opened.source] = OtherCurse(opened.source, name, lambda _: opened.scenario, overrides, opened)
        others = [OtherCurse(row["id"], row["name"], sim7c.load) for row in built_in]
        others += [
            OtherCurse(file, workspace.shorten_paths(file), workspace.load, (), self._visit) for file in self._files
        ]
        offered |= {curse.source: curse for curse in others if curse.source not in offered}
        self._ticked = [source for source in offered if source in workspace.state.compared.curses] or [*offered][:1]
        labels = {source: curse.name for source, curse in offered.items()}
        self._curses.offer(labels, self._ticked, fixed=self._ticked if len(self._ticked) == 1 else ())
        return [offered[source] for source in self._ticked]

    def _choose_modes(self, built_in: Row) -> list[str]:
        """Offer the modes, and return the ticked ones that the party can play. Normal mode is always the first."""
        state, opened = self.workspace.state, self.workspace.opened
        only_open = opened and self._ticked == [opened.source]
        labels = mode_labels(opened.lists["modes"] if opened and only_open else built_in["modes"])
        modes = list(dict.fromkeys(["normal", *(mode for mode in labels if mode in state.compared.modes)]))
        self._modes.offer(labels, modes, fixed=["normal"])
        fewest = opened.fewest_players if opened and only_open else built_in["fewest_players"]
        too_few = [mode for mode in modes[1:] if state.party.players < fewest.get(mode, 1)]
        note = f"Left out, as it needs more players: {joined(too_few)}." if too_few else ""
        self._left_out.show_text(note, "note")
        return [mode for mode in modes if mode not in too_few]

    def _result(self, curse: OtherCurse, rates: Job, margin: Job) -> ComparedCurse:
        limits = next(iter(margin.data.values())) if margin.succeeded else None
        error = self.workspace.shorten_paths(rates.error or margin.error)
        return ComparedCurse(curse.name, rates.data or {}, limits, error)

    def _tick_curse(self, source: str) -> None:
        self._ticked = self.workspace.state.compared.curses = sorted({*self._ticked} ^ {source})
        self.workspace.changed()

    def _tick_mode(self, mode: str) -> None:
        compared = self.workspace.state.compared
        compared.modes = sorted({*compared.modes} ^ {mode})
        self.workspace.changed()
