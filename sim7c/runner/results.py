"""The result of one cell: what was played, and its counts."""

from dataclasses import asdict, dataclass
from typing import Any

from sim7c.content.standins import StandIns
from sim7c.runner.cells import Labels
from sim7c.runner.counts import LOST, OUTCOMES, STALLED, Counts
from sim7c.runner.specs import CellKey


@dataclass(frozen=True)
class CellResult:
    """The counts of one cell's games, with the names needed to report them."""

    key: CellKey
    title: str  # the curses' names
    content_hash: str
    stand_ins: StandIns
    has_fates: bool  # the mode may deal a traitor
    labels: Labels
    counts: Counts

    def summary(self) -> dict[str, Any]:
        """Return the cell's row of the summary, which is also one of the `cells` of `--json`."""
        counts = self.counts
        games, outcomes = counts.games, counts.outcomes
        return {
            **self.key._asdict(),
            "games": games,
            "wins": counts.wins,
            "losses": int(outcomes[LOST].sum()),
            "stalled": int(outcomes[STALLED].sum()),
            "win_rate": counts.wins / games,
            **counts.interval._asdict(),
            "mean_actions": counts.mean("actions"),
            "mean_cards": counts.cards / games,
            "mean_revivals": counts.mean("revivals"),
            **dict(zip(OUTCOMES[1:], outcomes[1:].tolist(), strict=True)),
            "traitor_games": int(counts.spread("traitor")[1:].sum()),
            "traitor_wins": int(counts.spread("traitor", LOST)[1:].sum()),
            "stand_in": self.stand_ins.used,
            "content_hash": self.content_hash,
        }

    def to_dict(self) -> dict[str, Any]:
        """Return all fields as JSON data, for a saved file."""
        return {
            "key": self.key._asdict(),
            "title": self.title,
            "content_hash": self.content_hash,
            "stand_ins": asdict(self.stand_ins),
            "has_fates": self.has_fates,
            "labels": asdict(self.labels),
            "counts": self.counts.to_dict(),
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "CellResult":
        """Rebuild a result from what `to_dict` returned."""
        rests_on = {name: tuple(one) if isinstance(one, list) else one for name, one in saved["stand_ins"].items()}
        return cls(
            key=CellKey(**saved["key"]),
            title=saved["title"],
            content_hash=saved["content_hash"],
            stand_ins=StandIns(**rests_on),  # type: ignore[arg-type]
            has_fates=saved["has_fates"],
            labels=Labels(**saved["labels"]),
            counts=Counts.from_dict(saved["counts"]),
        )
