"""The result of one cell: what was played, and its counts."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from sim7c.content.standins import StandIns
from sim7c.runner.cells import Labels
from sim7c.runner.counts import LOST, OUTCOMES, STALLED, Counts


class CellKey(NamedTuple):
    """What tells the cells of a run apart. These are the first columns of every table."""

    curse: str
    players: int
    mode: str
    agent: str


@dataclass(frozen=True)
class CellResult:
    """One cell's games."""

    key: CellKey
    title: str  # the curses' names
    content_hash: str
    stand_ins: StandIns
    has_fates: bool  # the mode may deal a traitor
    labels: Labels
    counts: Counts

    def summary(self) -> dict[str, Any]:
        """One row of the summary, and one of the `cells` of `--json`."""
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
        """All of it, for a saved file."""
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
        """The inverse of `to_dict`."""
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
