"""What each hunting ground gives the deck, read from the games' event logs.

An action belongs to a ground if it is printed on the ground's card. So does an action on a card that the hunt led to,
such as fighting the prey, eating the food or healing a wound. An action's net cards are the cards shuffled into the
deck minus the cards revealed from the deck. All of a game's hunts at one ground count together, so that the games are
independent samples.
"""

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.content import survey
from sim7c.report import CellRow, figure
from sim7c.runner import CellSpec, Runner, Variant
from sim7c.stats import Estimate, Unit, mean, rate

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

_MOST_GAMES = 4000  # reading a game's log takes longer than playing the game, so only this many logs are read
_SPOILS = ("temporary", "item", "state", "bonus")  # the kinds of card that a hunt can bring


class GroundRow(CellRow):
    """What one hunting ground gives the deck.

    Attributes:
        hunted: The share of games in which the party hunted there.
        games: The number of those games.
        net_cards: The cards recovered minus the cards spent there, on average over those games.
        loss_chance: The share of those games in which more cards were spent than recovered.
    """

    ground: str
    name: str
    hunted: float
    games: int
    net_cards: Estimate = figure()
    loss_chance: Estimate = figure("loss_")


def measure_grounds(cell: CellSpec, only: set[str] | None, runner: Runner, games: int) -> list[GroundRow]:
    """Return a row for each hunting ground, or `only` those with these IDs, starting with the one that gives most."""
    cards, rows = survey.cards_in_box(cell.scenario.content), []
    grounds = [name for name, card in cards.items() if card.hunting_ground and (only is None or name in only)]
    logged = Variant(cell, log_reader=_net_cards)
    runner.play([logged] if grounds else [], min(games, _MOST_GAMES))
    for name in grounds:
        tally = runner.tally(logged)
        nets = np.sort([net for ground, net in Counter(tally.observed).elements() if ground == name])
        rows.append(
            GroundRow(
                cell=cell.key,
                ground=name,
                name=cards[name].name or name,
                hunted=len(nets) / tally.games,
                games=len(nets),
                net_cards=mean(nets) if len(nets) > 1 else Estimate(Unit.COUNT),
                loss_chance=rate(int((nets < 0).sum()), len(nets)) if len(nets) > 1 else Estimate(Unit.RATE),
            )
        )
    rows.sort(key=lambda row: -row.net_cards.value if row.net_cards.known else np.inf)
    runner.progress.publish("grounds", cell.key, lambda: rows)
    return rows


def _net_cards(cell: "Cell", log: NDArray[Any]) -> list[tuple[str, int]]:
    """Return each hunting ground that the party used in one game, with the cards recovered less those spent there."""
    from sim7c.kernel.log import LogEvent
    from sim7c.kernel.state import Zone

    event, zone, names = log[:, 0], log[:, 2], cell.names
    moved, begun = event == LogEvent.CARD, np.isin(event, (LogEvent.BEGIN, LogEvent.SECRET))
    # Mark the events that end the span of an action in the log: the next action, a revival, a save, a trade, or a
    # player joining or leaving.
    breaks = begun | np.isin(event, (LogEvent.READY, LogEvent.REVIVAL, LogEvent.SAVE, LogEvent.TRADE, LogEvent.SEAT))
    part = np.cumsum(breaks)
    gained = np.bincount(part, (moved & (zone == Zone.DECK)).astype(int) - (moved & (zone == Zone.REVEALED)))
    brought_by, nets, ground = dict[int, str | None](), Counter[str](), None
    printed, steps = cell.scenario.content.cards, np.flatnonzero(breaks | (moved & (zone == Zone.SHOWN)))
    # Find the card of each event. The log holds the card in its second column when a card moves, and in its third
    # column when an action begins.
    cards = np.where(moved[steps], log[steps, 1], log[steps, 2] * begun[steps]).tolist()
    for card, is_move, net in zip(cards, moved[steps].tolist(), gained[part[steps]].tolist(), strict=True):
        design = names.designs[names.cards[card]]
        if not is_move:
            is_ground = design.kind != "character" and design.id in printed and printed[design.id].hunting_ground
            if ground := design.id if is_ground else brought_by.get(card):
                nets[ground] += int(net)
        elif design.kind in _SPOILS:
            brought_by[card] = ground
    return list(nets.items())
