"""Converts the kernel's numeric event log into dictionaries with names. docs/results.md lists the events."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sim7c import limits
from sim7c.kernel.log import LogEvent
from sim7c.kernel.state import GameStep, Outcome, Zone
from sim7c.tables.build import Built
from sim7c.tables.bytecode import SPECS
from sim7c.tables.codes import CanalSection, TargetKind, Verb

Entry = dict[str, Any]

_ON_A_NUMBER = {opcode for opcode, spec in SPECS.items() if "CARD" in spec.phrases[0]}
_WITH_AMOUNT = {opcode for opcode, spec in SPECS.items() if "N" in spec.phrases[-1].split()}


def _word(code: Any) -> str:
    return str(code.name).lower().replace("_", " ")


class Narrator:
    """Converts the entries of a game's numeric event log into dictionaries.

    Each kind of event is converted by the private method of the same name. In the dictionaries, players are numbered
    from 1, `card` is a card's ID, and `uid` distinguishes the copies of one card.
    """

    def __init__(self, built: Built) -> None:
        self._tables, self._names = built.tables, built.names
        self._readers: dict[int, tuple[str, Callable[[int, int, int, int], Entry]]] = {
            event: (_word(event), getattr(self, f"_{event.name.lower()}")) for event in LogEvent
        }

    def events(self, log: Iterable[Sequence[int]]) -> list[Entry]:
        """Return one dictionary for each entry of a log. An entry is an event code followed by four numbers."""
        readers = self._readers
        return [{"event": readers[event][0], **readers[event][1](*values)} for event, *values in log]

    def _named(self, card: int) -> Entry:
        design = self._names.designs[self._names.cards[card]]
        return {"uid": card, "card": design.id, "name": design.name} if card else {}

    def _site(self, site: int) -> str:
        return self._names.sites[site].number

    def _action(self, action: int) -> Entry:
        name, printed = self._names.actions[action], self._tables.actions[action]
        return {
            "action": name.id,
            "path": name.path,
            "type": name.type,
            "cost": printed.cost,
            "need": printed.need,
            "locked": printed.locked,
        }

    def _card(self, card: int, zone: int, holder: int, die: int) -> Entry:
        entry = self._named(card) | {"kind": self._names.designs[self._names.cards[card]].kind, "to": _word(Zone(zone))}
        if self._names.faces[card]:
            entry["face"] = self._names.faces[card]
        if zone in (Zone.HAND, Zone.ITEM):
            entry["player"] = holder + 1
        if zone == Zone.ITEM:
            entry["die"] = die + 1
        if zone == Zone.BOARD and holder:
            entry["site"] = self._site(holder)
        return entry

    def _seat(self, seat: int, character: int, present: int, traitor: int) -> Entry:
        name = self._named(self._tables.characters[character].card).get("name")
        character_id = self._names.characters[character] or None
        return {
            "player": seat + 1,
            "character": character_id,
            "name": name,
            "present": bool(present),
            "traitor": bool(traitor),
        }

    def _begin(self, seat: int, card: int, action: int, target: int) -> Entry:
        entry = {"player": seat + 1, **self._named(card), **self._action(action)}
        if self._tables.actions[action].target_kind == TargetKind.CHARACTER:
            entry["victim"] = target
        elif target:
            entry["target"] = self._site(target)
        return entry

    def _party(self, seats: int, *_: int) -> Entry:
        return {"players": [seat + 1 for seat in range(limits.PLAYERS) if seats >> seat & 1]}

    def _use(self, seat: int, card: int, modifier: int, die: int) -> Entry:
        what = {"effect": self._names.modifiers[modifier]} if modifier else {"die": die + 1}
        return {"player": seat + 1, **self._named(card), **what}

    def _draw(self, cards: int, need: int, traded: int, _: int) -> Entry:
        return {"cards": cards, "need": need, "traded": traded}

    def _result(self, successes: int, need: int, succeeded: int, _: int) -> Entry:
        return {"successes": successes, "need": need, "success": bool(succeeded)}

    def _effect(self, verb: int, amount: int, subject: int, seat: int) -> Entry:
        entry: Entry = {"effect": _word(Verb(verb)), "player": seat + 1}
        if verb in _WITH_AMOUNT:
            entry["amount"] = amount
        if verb in _ON_A_NUMBER:
            entry["number"] = self._names.numbers[subject] or None
        elif verb == Verb.COUNT:
            entry["counter"] = self._names.counters[subject]
        elif verb in (Verb.LIFT, Verb.DOOM):
            entry["curse"] = self._names.curses[subject.bit_length() - 1] if subject else None
        elif verb == Verb.GIVE_UP_KEYWORD:
            entry["keyword"] = self._names.keywords[subject]
        return entry

    def _banner(self, seat: int, card: int, value: int, _: int) -> Entry:
        return {"player": seat + 1, **self._named(card), "value": value}

    def _option(self, seat: int, option: int, place: int, _: int) -> Entry:
        return {"player": seat + 1, "effect": self._names.options[option], "option": place or None}

    def _trigger(self, seat: int, card: int, modifier: int, _: int) -> Entry:
        return self._use(seat, card, modifier, 0)

    def _redraw(self, cards: int, again: int, *_: int) -> Entry:
        return {"cards": cards, "again": bool(again)}

    def _strain(self, cards: int, recovered: int, *_: int) -> Entry:
        return {"cards": cards, "recovered": bool(recovered)}

    def _durability(self, seat: int, die: int, durability: int, _: int) -> Entry:
        return {"player": seat + 1, "die": die + 1, "durability": durability}

    def _move(self, seat: int, site: int, *_: int) -> Entry:
        return {"player": seat + 1, "site": self._site(site) or None}

    _fire = _move

    def _fog(self, site: int, area: int, *_: int) -> Entry:
        return {"site": self._site(site), "laid": bool(area), "area": self._names.areas[area] or None}

    def _counter(self, counter: int, value: int, *_: int) -> Entry:
        return {"counter": self._names.counters[counter], "value": value}

    def _revival(self, count: int, *_: int) -> Entry:
        return {"revivals": count}

    def _save(self, *_: int) -> Entry:
        return {}

    def _trade(self, seat: int, die: int, receiver: int, swapped: int) -> Entry:
        return {"player": seat + 1, "die": die + 1, "receiver": receiver + 1, "swapped": bool(swapped)}

    def _secret(self, seat: int, card: int, action: int, _: int) -> Entry:
        return {"player": seat + 1, **self._named(card), **self._action(action)}

    def _section(self, section: int, *_: int) -> Entry:
        return {"section": _word(CanalSection(section))}

    def _cleared(self, site: int, *_: int) -> Entry:
        return {"site": self._site(site)}

    def _ready(self, actions: int, *_: int) -> Entry:
        return {"actions": actions}

    def _choice(self, step: int, chooser: int, legal: int, options: int) -> Entry:
        return {"decision": _word(GameStep(step)), "player": chooser + 1, "legal": bool(legal), "options": options}

    def _end(self, outcome: int, *_: int) -> Entry:
        return {"outcome": Outcome(outcome).name.lower()}
