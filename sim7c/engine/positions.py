"""Converts the state of a game between two actions into the contents of a position file.

Loading that file sets up the same cards, board and characters again.
"""

from typing import Any

from sim7c import limits
from sim7c.content.scenario import Scenario
from sim7c.kernel.state import GameState, Zone
from sim7c.tables.build import Built
from sim7c.tables.codes import CanalSection, Kind
from sim7c.tables.placements.box import Box


def position_of(game: GameState, built: Built, scenario: Scenario, mode: str) -> dict[str, Any]:
    """Return the contents of a position file, as a dictionary, for a game in which an action is about to be chosen."""
    return _Writer(game, built).document(scenario, mode)


def events_at(game: GameState, site: int) -> list[int]:
    """Return the permanent event cards attached to a map site, oldest first."""
    events, event = [], game.places[site].events
    while event:
        events.append(event)
        event = game.next_event[event]
    return events[::-1]


def is_aboard(game: GameState) -> bool:
    """Return whether any character is on a canal terrain, and therefore on the barge."""
    return any(game.tables.sites[player.site].downstream for player in game.players[: game.seats])


class _Writer:
    """Builds the dictionary for a position file from the state of a game."""

    def __init__(self, game: GameState, built: Built) -> None:
        self.game, self.built, self.names = game, built, built.names
        self.name = Box(built.tables, built.names).name_of

    def document(self, scenario: Scenario, mode: str) -> dict[str, Any]:
        game, names = self.game, self.names
        earlier = game.tables.earlier_actions
        goals = {goal for route in self.built.routes for goal in route}
        cast = [player.character for player in game.players[: game.seats]]
        waiting = game.tables.seated[game.seats :]
        optional = {
            **self._board(),
            "past": self._cards(Zone.PAST),
            "lifted": [curse for index, curse in enumerate(names.curses) if game.lifted >> index & 1],
            "eliminated": [
                name
                for index, name in enumerate(names.characters)
                if index and game.characters_used >> index & 1 and index not in cast + waiting
            ],
            "revivals": game.revivals,
            "last_save": earlier + game.last_save,
            "done": {
                action.id: game.wins[index]
                for index, action in enumerate(names.actions)
                if game.wins[index] and (index in goals or game.tables.actions[index].once)
            },
        }
        return {
            "format": 1,
            "curses": list(scenario.curses),
            "mode": mode,
            "actions": earlier + game.actions,
            **{key: value for key, value in optional.items() if value},
            **({"schedule_done": game.next_scheduled} if game.tables.schedule_count else {}),
            "weather": self.name(game.weather) if game.weather else "",
            "deck": self._cards(Zone.DECK),
            "pile": self._cards(Zone.PILE),
            "satchel": self._cards(Zone.SATCHEL),
            "banished": self._cards(Zone.BANISHED),
            "counters": {name: value for name, value in zip(names.counters, game.counters, strict=False) if value},
            "players": [self._player(seat) for seat in range(game.seats)],
        }

    def _cards(self, zone: Zone) -> list[str]:
        """Return the names of the cards in a zone, in a fixed order that reveals nothing about future draws."""
        zones = self.game.zone[: self.game.tables.card_count]
        return [self.name(card) for card, where in enumerate(zones) if card and where == zone]

    def _number(self, site: int) -> str:
        return self.names.sites[site].number

    def _board(self) -> dict[str, Any]:
        game = self.game
        laid = {site: game.places[site].card for site in game.board[: game.board_count]}
        usual = {site: game.tables.numbers[game.tables.sites[site].number].first_card for site in laid}
        return {
            "terrains": [self._number(site) for site, card in laid.items() if card],
            "replaced": {
                self._number(site): self.name(card)
                for site, card in laid.items()
                if card and self.name(card) != self.name(usual[site])
            },
            "cleared": [self._number(site) for site, card in laid.items() if not card],
            "events": {
                self._number(site): [self._event(event) for event in events_at(game, site)]
                for site, card in laid.items()
                if game.places[site].events or game.tables.events[card * limits.EVENTS_ON_TERRAIN]
            },
            "section": "downstream" if is_aboard(game) and game.section == CanalSection.DOWNSTREAM else "",
            "exploring": self._number(game.opening),
            "pending": [
                {
                    "card": self.name(pending.card),
                    "players": [seat + 1 for seat in range(game.seats) if pending.seats >> seat & 1],
                }
                for pending in game.pending[: game.pending_count]
                if pending.seats and game.zone[pending.card] in (Zone.EVENT, Zone.BOARD)
            ],
        }

    def _event(self, card: int) -> str | dict[str, str]:
        action = self.game.placed_by[card]
        return {"card": self.name(card), "placed_by": self.names.actions[action].id} if action else self.name(card)

    def _player(self, seat: int) -> dict[str, Any]:
        game = self.game
        player = game.players[seat]
        hand = {card: game.tables.cards[card].kind for card in sorted(player.hand[: player.count])}
        items = [item for die, item in enumerate(player.items) if player.dice >> die & 1]
        keys = {
            "character": self.names.characters[player.character],
            "status": "" if game.present >> seat & 1 else "away" if player.character else "out",
            "at": self._number(player.site) if game.present >> seat & 1 else "",
            "fire": self._number(player.fire),
            "hand": [self.name(card) for card, kind in hand.items() if kind not in (Kind.CHARACTER, Kind.STATE)],
            "states": [self.name(card) for card, kind in hand.items() if kind == Kind.STATE],
            "items": [
                {"cards": [self.name(card) for card in item.cards[: item.count]], "durability": item.durability}
                for item in items
            ],
        }
        fate = {"traitor": bool(player.traitor)} if game.tables.rules.fates else {}
        return {key: value for key, value in keys.items() if value} | fate
