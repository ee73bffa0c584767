"""A run's results for one curse, player count, mode and agent, in the form in which they are saved."""

from dataclasses import asdict, dataclass
from typing import Any

from sim7c.content.setup import combined_mode
from sim7c.content.standins import StandIns, stand_ins
from sim7c.runner.cells import CellKey, CellSpec
from sim7c.runner.labels import Labels
from sim7c.runner.tally import Tally


@dataclass(frozen=True)
class CellResult:
    """The statistics of one cell's games, with all that is needed to report them without the scenario's files.

    A cell is a curse at one player count, in one mode and with one agent.

    Attributes:
        key: The cell's curse, player count, mode and agent.
        title: The names of the curses.
        content_hash: The scenario's digest.
        stand_ins: The invented content that the games rest on.
        has_fates: Whether the mode may deal a traitor.
        labels: The names behind the tally's indices.
        tally: The counts of the games.
    """

    key: CellKey
    title: str
    content_hash: str
    stand_ins: StandIns
    has_fates: bool
    labels: Labels
    tally: Tally

    @classmethod
    def of(cls, cell: CellSpec, labels: Labels, tally: Tally) -> "CellResult":
        """Return the result for one player count, mode and agent. It shares `tally`, which may still gain games."""
        scenario, has_fates = cell.scenario, combined_mode(cell.scenario.content, cell.mode).fates > 0
        return cls(
            cell.key, scenario.title, scenario.digest, stand_ins(scenario, [cell.mode]), has_fates, labels, tally
        )

    def to_dict(self) -> dict[str, Any]:
        """Return all fields as JSON data, in the format of a saved result."""
        return {
            "key": self.key._asdict(),
            "title": self.title,
            "content_hash": self.content_hash,
            "stand_ins": asdict(self.stand_ins),
            "has_fates": self.has_fates,
            "labels": asdict(self.labels),
            "counts": self.tally.to_dict(),
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "CellResult":
        """Rebuild a result from what `to_dict` returned."""
        invented = saved["stand_ins"] | {name: tuple(saved["stand_ins"][name]) for name in ("curses", "modes")}
        return cls(
            key=CellKey(**saved["key"]),
            title=saved["title"],
            content_hash=saved["content_hash"],
            stand_ins=StandIns(**invented),
            has_fates=saved["has_fates"],
            labels=Labels(**saved["labels"]),
            tally=Tally.from_dict(saved["counts"]),
        )
