"""What each hunting ground gives the deck, read from the games' event logs.

An action belongs to a ground if it is printed on the ground, or on a card that such an action brought: the prey that is
fought, the food that is eaten, the wound that is healed. Its net cards are those shuffled into the deck, less those
revealed. All of a game's hunts at one ground count together, so that games are independent samples.
"""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.content import survey
from sim7c.runner.blocks import Span
from sim7c.runner.trials import Trial, Trials
from sim7c.stats.intervals import Z, wilson

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

_SPOILS = ("temporary", "item", "state", "bonus")


def rows(trial: Trial, trials: Trials, only: set[str] | None, *, games: int) -> list[dict[str, Any]]:
    """Return a row for each hunting ground, the richest first."""
    cell = trials.cell(trial)
    in_box = survey.cards_in_box(cell.scenario.content)
    grounds = {name: card for name, card in in_box.items() if card.hunting_ground and (only is None or name in only)}
    seen: dict[str, Counter[int]] = {name: Counter() for name in grounds}
    if grounds:
        for block in trials.blocks([Span(partial(_nets, cell, trials.seed, frozenset(grounds)), 0, games)]):
            for name, net in block.result:
                seen[name][net] += 1
    table = [
        {"ground": name, "name": card.name or name, "hunted": seen[name].total() / games, **_summary(seen[name])}
        for name, card in grounds.items()
    ]
    return sorted(table, key=lambda row: (row["net_cards"] is None, -(row["net_cards"] or 0)))


def _summary(seen: Counter[int]) -> dict[str, Any]:
    names = ("net_cards", "low", "high", "loss_chance", "loss_low", "loss_high")
    games = seen.total()
    if games < 2:
        return {"games": games, **dict.fromkeys(names)}
    nets = np.array(sorted(seen.elements()))
    mean, reach, losses = float(nets.mean()), Z * float(nets.std(ddof=1)) / games**0.5, int((nets < 0).sum())
    figures = (mean, mean - reach, mean + reach, losses / games, *wilson(losses, games))
    return {"games": games, **dict(zip(names, figures, strict=True))}


def _nets(cell: "Cell", seed: int, grounds: frozenset[str], first: int, count: int) -> list[tuple[str, int]]:
    designs = [cell.names.designs[design] for design in cell.names.cards]
    printed = {card: one.id for card, one in enumerate(designs) if one.id in grounds and one.kind != "character"}
    spoils = np.array([one.kind in _SPOILS for one in designs])
    return [net for game in range(first, first + count) for net in _game_nets(cell.log(seed, game), printed, spoils)]


def _game_nets(log: NDArray[np.int32], printed: dict[int, str], spoils: NDArray[np.bool_]) -> list[tuple[str, int]]:
    from sim7c.kernel.log import LogEvent
    from sim7c.kernel.state import Zone

    event, card, zone = log[:, 0], log[:, 1], log[:, 2]
    moved = event == LogEvent.CARD
    starts = (event == LogEvent.BEGIN) | (event == LogEvent.SECRET)
    # What a revival, a save or a change of seats does is no part of the action before it.
    cuts = starts | np.isin(event, (LogEvent.READY, LogEvent.REVIVAL, LogEvent.SAVE, LogEvent.TRADE, LogEvent.SEAT))
    part = np.cumsum(cuts)
    gained = np.bincount(part, (moved & (zone == Zone.DECK)).astype(int) - (moved & (zone == Zone.REVEALED)))
    brought = moved & (zone == Zone.SHOWN) & spoils[np.where(moved, card, 0)]
    sources: dict[int, str | None] = {}
    nets: Counter[str] = Counter()
    ground = None
    for index in np.flatnonzero(cuts | brought).tolist():
        if brought[index]:
            sources[int(card[index])] = ground
        else:
            bearer = int(log[index, 2]) if starts[index] else 0
            if ground := printed.get(bearer) or sources.get(bearer):
                nets[ground] += int(gained[part[index]])
    return list(nets.items())
