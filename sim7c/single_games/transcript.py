"""Turning a game's events into a transcript. Bookkeeping that a player would not mention is left out."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sim7c.content.language.verbs import Trait, verbs_with, worded
from sim7c.words import counted, joined

Event = dict[str, Any]

_ENDINGS = {
    "won": "Won: every curse is lifted.",
    "lost_draw": "Lost: a Curse card was drawn from the discard pile.",
    "lost_discard": "Lost: a Curse card came from the discard pile in forced discards.",
    "lost_party": "Lost: every character's adventure is over.",
    "lost_doom": "Lost: a curse can no longer be lifted.",
    "stalled_cap": "Stalled: the cap on actions is reached.",
    "stalled_stuck": "Stalled: no action is left to take.",
    "stalled_chain": "Stalled: a chain of effects does not end.",
}
_ANNOUNCED = verbs_with(Trait.ANNOUNCED)
_HELD = ("hand", "item", "satchel")
_UNNAMED = re.compile(r"character \d+")  # the name that a player gets if the scenario has no characters
_INDENT = " " * 6
_MOST_IN_A_LINE = 60


@dataclass
class Turn:
    """A summary of one action in a game: who took it and where, what was drawn, and whether it succeeded.

    `deck` and `pile` are the numbers of cards in the Action Deck and in the discard pile after the action.
    """

    number: int
    player: int
    site: str
    action: str
    type: str
    cost: int
    need: int
    drawn: int = 0
    successes: int | None = None
    success: bool | None = None
    deck: int = 0
    pile: int = 0


@dataclass
class _Line:
    """One line of a transcript. It starts with `text`, and may go on with a list of names."""

    text: str
    listed: list[str] = field(default_factory=list)
    separator: str = ", "

    def __str__(self) -> str:
        listed = [*self.listed[:_MOST_IN_A_LINE], "..."] if len(self.listed) > _MOST_IN_A_LINE else self.listed
        return f"{self.text} {self.separator.join(listed)}" if listed else self.text


class Transcript:
    """The story of a game in words, built from its events.

    Attributes:
        turns: The figures of each action so far.
        cards: The latest move of each card, by the card's `uid`. The card that moved longest ago comes first.
        sites: The number of the terrain that each player stands on.
    """

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.turns: list[Turn] = []
        self.cards: dict[int, Event] = {}
        self.sites: dict[int, str] = {}
        self._heading = _Line("Set-up")
        self._lines = [self._heading]
        self._sizes: Counter[str] = Counter()
        self._sizes_told = (0, 0)
        self._players: dict[int, str] = {}
        self._terrains: dict[str, str] = {}
        self._doing = ""  # the reason why cards are moving now: a draw, a save, a revival or the name of an effect
        self._traitor = False
        self._trigger = ""  # the line about a triggered effect, which is written only once that effect does something
        self.add(events)

    @property
    def lines(self) -> list[str]:
        """The lines of the whole transcript."""
        return list(map(str, self._lines))

    def add(self, events: Iterable[Event]) -> list[str]:
        """Add the events of one or more whole actions, and return the lines that describe them."""
        first_line = len(self._lines) if self.cards else 0  # The first call also returns the heading of the set-up.
        for event in events:
            if self._trigger and event["event"] != "choice":
                if event["event"] in ("effect", "option"):
                    self._say(self._trigger)
                self._trigger = ""
            if describe := getattr(self, f"_on_{event['event']}", None):
                describe(event)
            elif sentence := self._sentence(event):
                self._say(sentence)
        return list(map(str, self._lines[first_line:]))

    def _sentence(self, event: Event) -> str:
        """Return a sentence for an event that does not change the state we track, or "" if it is not worth a line."""
        who = self._who(event.get("player", 0))
        match event["event"]:
            case "option":
                return f"{who} {'chooses' if event['option'] else 'does without'}: {event['effect']}"
            case "redraw":
                return "those cards are discarded, to draw again" if event["again"] else f"draws {event['cards']} more"
            case "durability" if self._doing == "repair":
                return f"item {event['die']} of {who} is now at {event['durability']}"
            case "fire" if event["site"]:
                return f"{who} lights a fire"
            case "counter":
                return f"{event['counter']} is now {event['value']}"
            case "trade":
                verb = "swaps an item with" if event["swapped"] else "gives an item to"
                return f"{who} {verb} {self._who(event['receiver'])}"
            case "secret":
                return f"{who} spots a hidden number on {event['name']}"
            case "section":
                return f"the barge is {event['section']}"
        return ""

    def _say(self, text: str) -> None:
        self._lines.append(_Line(_INDENT + text))

    def _list(self, lead: str, entry: str, separator: str = ", ") -> None:
        """Add an entry to the list in the last line if that line starts with `lead`, or else start a new line."""
        if self._lines[-1].text != _INDENT + lead:
            self._lines.append(_Line(_INDENT + lead, separator=separator))
        self._lines[-1].listed.append(entry)

    def _who(self, player: int) -> str:
        return self._players.get(player, f"Player {player}")

    def _place(self, site: str) -> str:
        return f"{self._terrains[site]} ({site})" if site in self._terrains else site

    def _on_seat(self, event: Event) -> None:
        player, known = event["player"], self._players.get(event["player"])
        named = event["name"] and not _UNNAMED.fullmatch(event["name"])
        name = event["name"] if named else f"Player {player}"
        self._traitor |= event["traitor"]
        if not event["present"]:
            self._say(f"{self._who(player)} {'leaves for a while' if event['name'] else 'is eliminated'}")
            if not event["name"]:
                self._players.pop(player, None)
        elif known == name:
            self._say(f"{name} is back")
        else:
            self._players[player] = name
            arrival = f"player {player} is {name}" if named else f"player {player} sits down"
            self._say(f"{arrival}, and is a traitor" if event["traitor"] else arrival)

    def _on_begin(self, event: Event) -> None:
        player, number = event["player"], len(self.turns) + 1
        site = self.sites.get(player, "")
        self.turns.append(Turn(number, player, site, event["action"], event["type"], event["cost"], event["need"]))
        price = f"locked {event['cost']}/{event['need']}" if event["locked"] else f"{event['cost']}+/{event['need']}"
        label = event["action"].rpartition(".")[2].replace("-", " ")
        what = f"fly {label}" if label in ("north", "east", "south", "west") and event["type"] == "fly" else label
        if "victim" in event:
            what += f" {self._who(event['victim'])}"
        elif "target" in event:
            what += f" to {self._place(event['target'])}" if "name" in event else f" the fog on {event['target']}"
        if event.get("name", self._terrains.get(site)) != self._terrains.get(site):
            what += f" [{event['name']}]"
        price = price if label == event["type"] else f"{event['type']} {price}"
        self._heading = _Line(f"{number:>4}. {self._who(player)} at {self._place(site)}: {what}, {price}")
        self._lines.append(self._heading)
        self._doing = ""

    def _on_party(self, event: Event) -> None:
        if helpers := [self._who(player) for player in event["players"] if player != self.turns[-1].player]:
            self._heading.text += f", with {joined(helpers)}"

    def _on_trigger(self, event: Event) -> None:
        self._trigger = f"{event['name']} takes effect ({event['effect']})"

    def _on_use(self, event: Event) -> None:
        who = self._who(event["player"])
        name = "their ability" if event["name"] == who else event["name"]
        if "die" in event and len(stacked := self._item_cards(event["player"], event["die"])) > 1:
            name = f"the item {' + '.join(stacked)}"
        self._list(f"{who} uses", f"{name} ({event['effect']})" if "effect" in event else name)

    def _item_cards(self, player: int, die: int) -> list[str]:
        """Return the names of the cards that are stacked in one of a player's items."""
        in_items = (move for move in self.cards.values() if move["to"] == "item")
        return [move["name"] for move in in_items if (move["player"], move["die"]) == (player, die)]

    def _on_draw(self, event: Event) -> None:
        self._doing = "draw"
        if event["traded"]:
            self._say(f"the party draws {event['traded']} fewer, and needs {event['need']}")

    def _on_result(self, event: Event) -> None:
        turn = self.turns[-1]
        turn.successes, turn.success, self._doing = event["successes"], event["success"], ""
        if event["need"]:
            self._say(f"{'succeeds' if turn.success else 'FAILS'} with {turn.successes} of {event['need']} needed")

    def _on_effect(self, event: Event) -> None:
        self._doing = event["effect"]
        name = event.get("curse", event.get("keyword", ""))  # The name is None for a curse that is not in play.
        if self._doing in _ANNOUNCED and name is not None:
            self._say(worded(self._doing, event.get("amount", 1), name))

    def _on_banner(self, event: Event) -> None:
        self._list("adds to the number:", f"{event['value']} for {event['name']}")

    def _on_strain(self, event: Event) -> None:
        self._doing = "strain"
        self._say(f"the strain {'gives back' if event['recovered'] else 'takes'} {counted(event['cards'], 'card')}")

    def _on_card(self, event: Event) -> None:
        origin, zone = self.cards.pop(event["uid"], {"to": "stock"})["to"], event["to"]
        self.cards[event["uid"]] = event
        self._sizes[origin] -= 1
        self._sizes[zone] += 1
        if is_terrain(event):
            self._terrains[event["site"]] = event["name"]
        if zone == "revealed":
            self._tell_revealed(event["face"], from_pile=origin == "pile")
        elif zone == "deck" and self._doing != "revival":
            self._tell_shuffled_in(event, origin)
        elif event["kind"] != "character" and (lead := self._lead_for(event, origin)):
            self._list(lead, self._place(event["site"]) if is_terrain(event) else event["name"])

    def _tell_revealed(self, face: str, *, from_pile: bool) -> None:
        if self._doing == "draw":
            self.turns[-1].drawn += 1
        verb = "draws" if self._doing == "draw" else "must discard"
        self._list(f"{verb} from the discard pile:" if from_pile else f"{verb}:", face, " ")

    def _tell_shuffled_in(self, event: Event, origin: str) -> None:
        if origin == "pile":
            self._list("recovers:", event["face"], " ")
        elif origin == "revealed":
            self._list("shuffles back, by Mastery:", event["face"], " ")
        elif event["kind"] == "advanced":
            self._list("learns", event["name"])
        elif origin == "shown":
            self._list("shuffled into the deck:", event["name"])

    def _lead_for(self, event: Event, origin: str) -> str:
        """Return the words, such as `discarded:`, that introduce a card in the transcript when it moves from `origin`.

        `origin` is the zone that the card left, such as `hand`. The result is empty if the move is not worth
        mentioning.
        """
        zone, who = event["to"], self._who(event.get("player", 0))
        if zone == "hand":
            verb = {"revealed": "keeps", "pile": "fetches"}.get(origin, "takes")
            return f"{who} {'is now' if event['kind'] == 'state' else verb}"
        if zone == "item":
            return "" if origin == "item" else f"{who} adds to item {event['die']}:"
        if zone == "shown":
            return "sees" if self._doing in ("reveal", "learn") and origin == "stock" else ""
        if zone in ("pile", "past", "stock") and origin in _HELD:
            return "no longer" if event["kind"] == "state" else "discarded:"
        if zone in ("pile", "past") and origin == "shown":
            return "leaves behind"
        if zone in ("past", "stock") and origin == "board":
            return "" if self._doing == "save" else "off the board:"
        return {"satchel": "into the satchel:", "board": "laid:", "event": "meets", "banished": "banished:"}.get(
            zone, ""
        )

    def _on_move(self, event: Event) -> None:
        player, site = event["player"], event["site"]
        # Report the player's new terrain, except during a move action, whose heading already names the destination.
        if site and player in self.sites and self._doing != "move":
            self._list(f"now at {self._place(site)}:", self._who(player))
        self.sites[player] = site

    def _on_revival(self, event: Event) -> None:
        self._doing = "revival"
        self._say(f"REVIVAL {event['revivals']}: the discard pile becomes the deck")

    def _on_save(self, event: Event) -> None:
        self._doing = "save"
        self._say("the party saves the game, and the board is cleared")

    def _on_ready(self, event: Event) -> None:
        sizes, self._doing = (self._sizes["deck"], self._sizes["pile"]), ""
        if self.turns:
            self.turns[-1].deck, self.turns[-1].pile = sizes
        if sizes != self._sizes_told:
            self._sizes_told = sizes
            self._say(f"deck {sizes[0]}, discard pile {sizes[1]}")

    def _on_end(self, event: Event) -> None:
        self._on_ready(event)
        traitor = " The traitor wins." if self._traitor and event["outcome"].startswith("lost") else ""
        ending = f"{_ENDINGS[event['outcome']]}{traitor} {counted(len(self.turns), 'action')} in all."
        self._lines += [_Line(""), _Line(ending)]


def is_terrain(move: Event) -> bool:
    """Return whether a card's move lays a terrain or an obstacle on the board."""
    return move["to"] == "board" and move["kind"] in ("terrain", "obstacle")
