"""Describes a game as one player can see it.

The description leaves out the order of the decks, the cards under fog, and the other players' Fate cards.
"""

from collections import Counter
from dataclasses import dataclass

from sim7c.engine.positions import events_at, is_aboard
from sim7c.kernel.action import least_draw
from sim7c.kernel.state import GameState, GameStep
from sim7c.tables.build import Built
from sim7c.tables.codes import CanalSection, Kind
from sim7c.tables.names import Names

_BEFORE_THE_COST = (GameStep.TARGET, GameStep.HELP, GameStep.CONSENT)
_AFTER_THE_DRAW = (GameStep.BOOST, GameStep.MASTERY, GameStep.KEEP)


@dataclass(frozen=True)
class ItemView:
    """One of a character's items: the IDs of its cards, top card first, and its remaining durability."""

    cards: tuple[str, ...]
    durability: int


@dataclass(frozen=True)
class PlayerView:
    """What everyone can see of one player: their character, location, hand, State cards and items."""

    character: str
    playing: bool
    at: str
    fire: str
    hand: tuple[str, ...]
    states: tuple[str, ...]
    items: tuple[ItemView, ...]


@dataclass(frozen=True)
class ActionView:
    """The action that is being resolved, with the bonuses that have been applied to it so far."""

    id: str
    type: str
    player: int
    involved: tuple[int, ...]
    cost: int
    need: int
    locked: bool
    bonus: int  # the successes that items and effects add to those on the drawn cards
    seven_worth: int
    successes: int | None  # the total number of successes, or None before the cards are drawn


@dataclass(frozen=True)
class Observation:
    """What the deciding player can see of a game.

    Cards are given by their IDs and terrains by their card numbers. Players are numbered from 1.
    """

    decision: str
    player: int  # the player who makes the current decision
    traitor: bool  # whether the deciding player is a traitor
    actions: int
    revivals: int
    deck: dict[str, int]  # how many cards in the Action Deck show each set of symbols (face), such as "*L"
    pile: dict[str, int]
    revealed: tuple[str, ...]  # the symbols on each card that has just been drawn
    action: ActionView | None
    players: tuple[PlayerView, ...]
    satchel: tuple[str, ...]
    board: dict[str, tuple[str, ...]]  # for each card number on the board, the IDs of the card there and its events
    fog: tuple[str, ...]
    event: str  # the ID of the card whose actions must be dealt with before any other, or ""
    weather: str
    section: str  # the barge's half of its canal terrain, "upstream" or "downstream"; "" if nobody is aboard
    counters: dict[str, int]
    done: tuple[str, ...]  # the IDs of the curses' goal actions that have succeeded at least once
    lifted: tuple[str, ...]


def card_id(names: Names, card: int) -> str:
    """Return a card's ID, or "" for no card."""
    return names.designs[names.cards[card]].id


def observe(game: GameState, built: Built) -> Observation:
    """Return what the player who makes the current decision can see of the game."""
    names, sites = built.names, range(1, game.tables.site_count)
    return Observation(
        decision=GameStep(game.step).name.lower(),
        player=game.chooser + 1,
        traitor=bool(game.players[game.chooser].traitor),
        actions=game.actions,
        revivals=game.revivals,
        deck=dict(Counter(sorted(names.faces[card] for card in game.deck.cards[: game.deck.count]))),
        pile=dict(Counter(sorted(names.faces[card] for card in game.pile.cards[: game.pile.count]))),
        revealed=tuple(names.faces[card] for card in game.revealed[: game.revealed_count]),
        action=_action(game, names) if game.act.action and game.step not in (GameStep.ACTION, GameStep.OVER) else None,
        players=tuple(_player(game, names, seat) for seat in range(game.seats)),
        satchel=tuple(card_id(names, card) for card in sorted(game.satchel[: game.satchel_count])),
        board={
            names.sites[site].number: tuple(card_id(names, card) for card in (laid, *events_at(game, site)))
            for site in sorted(game.board[: game.board_count])
            if (laid := game.places[site].card)
        },
        fog=tuple(names.sites[site].number for site in sites if game.places[site].fog),
        event=card_id(names, game.act.event or (game.pending[0].card if game.pending_count else 0)),
        weather=card_id(names, game.weather),
        section="" if not is_aboard(game) else "downstream" if game.section == CanalSection.DOWNSTREAM else "upstream",
        counters=dict(zip(names.counters, game.counters, strict=False)),
        done=tuple(names.actions[goal].id for route in built.routes for goal in route if game.wins[goal]),
        lifted=tuple(curse for index, curse in enumerate(names.curses) if game.lifted >> index & 1),
    )


def _action(game: GameState, names: Names) -> ActionView:
    act, printed = game.act, game.tables.actions[game.act.action]
    cost_is_known = game.step not in _BEFORE_THE_COST
    return ActionView(
        id=names.actions[act.action].id,
        type=names.actions[act.action].type,
        player=act.seat + 1,
        involved=tuple(seat + 1 for seat in range(game.seats) if act.party >> seat & 1),
        cost=least_draw(game) if cost_is_known else printed.cost,
        need=act.need if cost_is_known else printed.need,
        locked=bool(printed.locked),
        bonus=act.aid.successes + act.aid.sevens * act.aid.seven_worth,
        seven_worth=act.aid.seven_worth,
        successes=act.successes if game.step in _AFTER_THE_DRAW or act.draw or act.succeeded else None,
    )


def _player(game: GameState, names: Names, seat: int) -> PlayerView:
    player = game.players[seat]
    hand = {card: game.tables.cards[card].kind for card in sorted(player.hand[: player.count])}
    return PlayerView(
        character=names.characters[player.character],
        playing=bool(game.present >> seat & 1),
        at=names.sites[player.site].number if game.present >> seat & 1 else "",
        fire=names.sites[player.fire].number,
        hand=tuple(card_id(names, card) for card, kind in hand.items() if kind not in (Kind.CHARACTER, Kind.STATE)),
        states=tuple(card_id(names, card) for card, kind in hand.items() if kind == Kind.STATE),
        items=tuple(
            ItemView(tuple(card_id(names, card) for card in item.cards[: item.count]), item.durability)
            for die, item in enumerate(player.items)
            if player.dice >> die & 1
        ),
    )
