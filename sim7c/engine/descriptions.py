"""Turns the kernel's packed integer choices into `Choice` objects with a readable description.

kernel/legal.py says what the fields of a packed choice mean at each decision.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from sim7c.engine.views import card_id
from sim7c.kernel.action import least_draw
from sim7c.kernel.choices import MoveKind, card_of, move_of, receiver_of, seat_of, value_of
from sim7c.kernel.state import GameState, GameStep
from sim7c.tables.codes import Secret, TargetKind
from sim7c.tables.names import Names

_PASSES = {
    GameStep.CONSENT: "refuse to help",
    GameStep.USE: "use nothing more",
    GameStep.BOOST: "use nothing more",
    GameStep.MASTERY: "shuffle nothing more back",
    GameStep.KEEP: "keep no card",
    GameStep.BANNER: "take the number printed",
    GameStep.FETCH: "fetch nothing",
    GameStep.RESTORE: "return no more cards",
    GameStep.LEARN: "learn nothing more",
    GameStep.SHIELD: "make the State's discards",
    GameStep.OPTION: "decline",
}
_ON_A_CARD = {
    GameStep.PAY: "pay with {}",
    GameStep.MASTERY: "shuffle {} back into the deck",
    GameStep.FACE: "take {}",
    GameStep.FETCH: "fetch {}",
    GameStep.RESTORE: "return {} to the deck",
    GameStep.LEARN: "learn {}",
    GameStep.LIMIT: "discard {}",
}


@dataclass(frozen=True)
class Choice:
    """One legal choice at a decision of a game. The fields that do not apply to the choice are empty or None."""

    description: str
    kind: str  # the kind of choice: "pick", "pass", "drop", "trade" or "save"
    player: int | None = None
    card: str = ""
    action: str = ""
    type: str = ""  # the type of the chosen action, such as "climb"
    cost: int | None = None  # the number of cards that the action draws, as printed and before any bonus
    need: int | None = None  # the number of successes that the action needs, as printed
    draw: int | None = None
    target: str = ""
    involved: tuple[int, ...] = ()
    _code: int = field(default=0, repr=False)

    def __str__(self) -> str:
        return self.description


class Describer:
    """Describes the choices at a game's current decision in words."""

    def __init__(self, game: GameState, names: Names) -> None:
        self._game, self._names = game, names

    def choice(self, code: int) -> Choice:
        """Return the `Choice` that describes one of the kernel's packed integer choices."""
        move, seat, card, value = MoveKind(move_of(code)), seat_of(code), card_of(code), value_of(code)
        if move == MoveKind.PICK:
            words, fields = self._pick(seat, card, value)
        elif move == MoveKind.PASS:
            words, fields = self._pass(), {}
        elif move == MoveKind.SAVE:
            words, fields = "save the game", {}
        elif move == MoveKind.DROP:
            words, fields = f"player {seat + 1} drops {self._item(seat, value)}", self._item_fields(seat, value)
        else:
            preposition = f"for the {self._card(card)} of" if card else "to"
            verb = "swaps" if card else "gives"
            words = f"player {seat + 1} {verb} {self._item(seat, value)} {preposition} player {receiver_of(code) + 1}"
            fields = self._item_fields(seat, value) | {"involved": (seat + 1, receiver_of(code) + 1)}
        return Choice(words, move.name.lower(), **fields, _code=code)

    def aimed(self, code: int, site: int) -> Choice:
        """Return the readable `Choice` for an action that the kernel encodes as the integer `code`.

        The description names the place on the map that the action is aimed at, `site`, unless that is 0.
        """
        choice = self.choice(code)
        if not site:
            return choice
        words = f"player {choice.player}: {self._action(card_of(code), value_of(code), self._place(site))}"
        return replace(choice, description=words, target=self._names.sites[site].number)

    def _card(self, card: int) -> str:
        name, face = self._names.designs[self._names.cards[card]].name, self._names.faces[card]
        return f"{name} ({face})" if face and face != "curse" else name

    def _item(self, seat: int, die: int) -> str:
        item = self._game.players[seat].items[die]
        cards = " + ".join(self._names.designs[self._names.cards[card]].name for card in item.cards[: item.count])
        return f"item {die + 1}, {cards} [{item.durability}]"

    def _item_fields(self, seat: int, die: int) -> dict[str, Any]:
        return {"player": seat + 1, "card": card_id(self._names, self._game.players[seat].items[die].cards[0])}

    def _place(self, site: int) -> str:
        card, number = self._game.places[site].card, self._names.sites[site].number
        return f"{self._card(card)} ({number})" if card else f"the fog on {number}"

    def _pass(self) -> str:
        game = self._game
        if game.step == GameStep.ACTION:
            return f"let {self._card(game.pending[0].card)} go by"
        return _PASSES.get(GameStep(game.step)) or f"discard {self._card(game.task.card)}"

    def _pick(self, seat: int, card: int, value: int) -> tuple[str, dict[str, Any]]:
        """Describe a choice at the current decision, given its player (`seat`), card and number (`value`).

        Returns the description, and a dictionary of further fields for the `Choice` object.
        """
        game, names, step = self._game, self._names, GameStep(self._game.step)
        who = f"player {seat + 1}"
        if step == GameStep.ACTION:
            name, printed = names.actions[value], game.tables.actions[value]
            fields = {"player": seat + 1, "card": card_id(names, card), "action": name.id, "type": name.type}
            return f"{who}: {self._action(card, value)}", fields | {"cost": printed.cost, "need": printed.need}
        if step == GameStep.TARGET and game.tables.actions[game.act.action].target_kind == TargetKind.CHARACTER:
            return f"attack player {value}", {"player": value}
        if step in (GameStep.TARGET, GameStep.CLEAR):
            verb = "head for" if step == GameStep.TARGET else "return"
            return f"{verb} {self._place(value)}", {"target": names.sites[value].number}
        if step == GameStep.HELP:
            involved = tuple(other + 1 for other in range(game.seats) if value >> other & 1)
            noun = "players" if len(involved) > 1 else "player"
            return f"involve {noun} {', '.join(map(str, involved))}", {"involved": involved}
        if step == GameStep.DRAW:
            traded = least_draw(game) - value
            need = f", and need {game.act.need + traded}" if traded > 0 else ""
            noun = "card" if value == 1 else "cards"
            return f"draw {value} {noun}{need}", {"draw": value}
        if step in (GameStep.USE, GameStep.BOOST):
            offer = game.offers[value]
            effect = f"{self._card(offer.card)}: {names.modifiers[offer.modifier]}"
            words = f"player {offer.seat + 1} uses {effect if offer.modifier else self._item(offer.seat, offer.die)}"
            return words, {"player": offer.seat + 1, "card": card_id(names, offer.card)}
        if step in (GameStep.CONSENT, GameStep.SHIELD):
            return "help" if step == GameStep.CONSENT else "skip the State's discards", {}
        if step == GameStep.OPTION:
            return names.options[value], {}
        if step == GameStep.BANNER:
            method = f"follow the banner with {self._card(card)}" if card else "add up the banners"
            words = f"{method} to {names.numbers[value]}"
            return words, {"card": card_id(names, card), "target": names.numbers[value]}
        if step in _ON_A_CARD:
            return _ON_A_CARD[step].format(self._card(card)), {"card": card_id(names, card)}
        return self._for_a_player(seat, card, value)

    def _for_a_player(self, seat: int, card: int, die: int) -> tuple[str, dict[str, Any]]:
        """Describe a choice in which the player in `seat` keeps a card, or picks one of their items (index `die`).

        Returns the description, and a dictionary of further fields for the `Choice` object.
        """
        game, who = self._game, f"player {seat + 1}"
        if game.step in (GameStep.WEAR, GameStep.REPAIR):
            verb = "wears down" if game.step == GameStep.WEAR else "repairs"
            words, card = f"{who} {verb} {self._item(seat, die)}", game.players[seat].items[die].cards[0]
        elif game.step == GameStep.PLACE:
            card = game.task.card
            where = f"under {self._item(seat, die)}" if game.players[seat].dice >> die & 1 else "on a free die"
            words = f"{who} puts {self._card(card)} {where}"
        else:
            card = card or game.task.card
            words = f"{who} keeps {self._card(card)}"
        return words, {"player": seat + 1, "card": card_id(self._names, card)}

    def _action(self, card: int, action: int, place: str = "") -> str:
        name, printed = self._names.actions[action], self._game.tables.actions[action]
        label = name.id.rpartition(".")[2].replace("-", " ")
        if place:
            where = f" to {place}" if card else f" {place}"
        elif card:
            where = f" [{self._card(card)}]"
        else:
            where = ""
        if printed.secret == Secret.HIDDEN:
            return f"spot the hidden number{where}"
        price = f"locked {printed.cost}/{printed.need}" if printed.locked else f"{printed.cost}+/{printed.need}"
        return f"{label}{where}, {price if label == name.type else f'{name.type} {price}'}"
