"""`sim7c.check`: faults in a scenario, found without playing it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any

from sim7c.content.checks import Finding, findings
from sim7c.content.scenario import Scenario, ScenarioLike, load
from sim7c.content.setup import combined_mode
from sim7c.content.standins import StandIns, stand_ins
from sim7c.report import Result
from sim7c.report.results import data_frame
from sim7c.tables.build import build

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class CheckResult(Result):
    """What `check` found."""

    scenario: Scenario
    findings: tuple[Finding, ...]
    stand_ins: StandIns

    @property
    def ok(self) -> bool:
        """True if there is no error. There may be warnings."""
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def input_notes(self) -> list[str]:
        """Notes on what was ignored in the files, such as columns and sheets, or was read by a guess."""
        return self.scenario.provenance.notes

    @property
    def summary(self) -> "pd.DataFrame":
        """One row for each finding."""
        return data_frame([asdict(finding) for finding in self.findings], [field.name for field in fields(Finding)])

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

    def _inputs(self) -> Iterable[Scenario]:
        return [self.scenario]


def check(scenario: ScenarioLike, *, curses: str | Sequence[str] = (), overrides: Iterable[str] = ()) -> CheckResult:
    """Look for dangling card numbers, unreachable goals, endless chains of effects and loops that gain cards.

    A file that cannot be played at all raises `InputError`, as it does in every call.
    """
    loaded = load(scenario, curses=curses, overrides=overrides)
    if loaded.curses:
        build(loaded, 1, combined_mode(loaded.content, "normal"))  # refuses what the kernel cannot hold
    return CheckResult(loaded, tuple(findings(loaded)), stand_ins(loaded))
