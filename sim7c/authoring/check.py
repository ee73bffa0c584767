"""`sim7c.check`: finding faults in a scenario without playing it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any

from sim7c.content.checks import CheckFinding, findings
from sim7c.content.loading import load
from sim7c.content.scenario import Scenario, ScenarioLike
from sim7c.content.setup import combined_mode
from sim7c.content.standins import StandIns, stand_ins
from sim7c.report import DATA, Document, Result, Verbatim, data_frame
from sim7c.tables.build import build
from sim7c.words import counted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class CheckResult(Result):
    """The faults that `check` found in a scenario.

    Attributes:
        scenario: The scenario that was checked.
        findings: The errors and warnings. Each has a `severity`, a `kind`, a `path` and a `message`.
        stand_ins: The invented content and assumed values in the scenario.
    """

    ENDINGS = DATA

    scenario: Scenario
    findings: tuple[CheckFinding, ...]
    stand_ins: StandIns

    @property
    def ok(self) -> bool:
        """True if there is no error. There may be warnings."""
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def input_notes(self) -> list[str]:
        """Notes on what was ignored in the files, such as columns and sheets, and on what had to be guessed."""
        return self.scenario.provenance.notes

    @property
    def summary(self) -> "pd.DataFrame":
        """A table with one row for each finding."""
        return data_frame(
            [asdict(finding) for finding in self.findings], [field.name for field in fields(CheckFinding)]
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the data that the command prints with `--json`."""
        return {
            "ok": self.ok,
            "curses": list(self.scenario.curses),
            "content_hash": self.scenario.digest,
            "findings": [asdict(finding) for finding in self.findings],
            "input_notes": self.input_notes,
            "stand_ins": self.stand_ins.to_dict(),
        }

    def _document(self) -> Document:
        errors, label = sum(finding.severity == "error" for finding in self.findings), self.scenario.provenance.label
        faults = f"{counted(errors, 'error')} and {counted(len(self.findings) - errors, 'warning')}"
        cards = counted(len(self.scenario.content.cards), "card")
        noted = f", and {counted(len(self.input_notes), 'note')} on its files" if self.input_notes else ""
        verdict = f"{label}: {faults if self.findings else 'no faults'} in {cards}{noted}."
        return Document(label, [], [Verbatim(verdict)], stand_ins=self.stand_ins)

    def _inputs(self) -> Iterable[Scenario]:
        return [self.scenario]


def check(scenario: ScenarioLike, *, curses: str | Sequence[str] = (), overrides: Iterable[str] = ()) -> CheckResult:
    """Check a scenario for mistakes without playing it.

    The checks find references to card numbers that no card has, steps of a curse that the party can never reach, chains
    of effects that never end, and repeatable actions that recover more cards than they cost.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        curses: The IDs of the curses to check, instead of those that the file defines.
        overrides: Changes to make to the content first, each written as `PATH=VALUE`.

    Returns:
        The errors and warnings that were found.

    Raises:
        InputError: If the scenario cannot be played at all.

    Example:
        >>> sim7c.check("first-island").ok
        True
    """
    loaded = load(scenario, curses=curses, overrides=overrides)
    if loaded.curses:
        # Building the engine's tables raises InputError if the scenario is too large for the engine.
        build(loaded, 1, combined_mode(loaded.content, "normal"))
    return CheckResult(loaded, tuple(findings(loaded)), stand_ins(loaded))
