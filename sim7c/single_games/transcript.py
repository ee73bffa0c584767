"""A game's events as a transcript, action by action. Bookkeeping that a player would not mention is left out."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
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
_UNNAMED = re.compile(r"character \d+")  # where the content has no characters
_INDENT = " " * 6
_MOST_IN_A_LINE = 60


@dataclass
class Turn:
    """One action, in figures. `deck` and `pile` are the sizes once it is over."""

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
    text: str
    listed: list[str] = field(default_factory=list)
    joint: str = ", "

    def __str__(self) -> str:
        more = ["..."] * (len(self.listed) > _MOST_IN_A_LINE)
        return f"{self.text} {self.joint.join(self.listed[:_MOST_IN_A_LINE] + more)}" if self.listed else self.text


class Transcript:
    """Follows the table through the events, so that it can name who is where and what a card came from."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.turns: list[Turn] = []
        self._heading = _Line("Set-up")
        self._lines = [self._heading]
        self._first_lines = [0]  # of the set-up and of each action
        self._zones: dict[int, str] = {}
        self._sizes: Counter[str] = Counter()
        self._sizes_told = (0, 0)
        self._players: dict[int, str] = {}
        self._standing: dict[int, str] = {}
        self._terrains: dict[str, str] = {}
        self._doing = ""  # the draw, effect, save or revival that the next cards move for
        self._traitor = False
        for event in events:
            if tell := getattr(self, f"_on_{event['event']}", None):
                tell(event)

    @property
    def lines(self) -> list[str]:
        """Return the transcript of the whole game."""
        return list(map(str, self._lines))

    @property
    def lines_by_action(self) -> list[list[str]]:
        """The lines of the set-up and then of each action, without their indents."""
        lines = [line.strip() for line in self.lines]
        return [list(filter(None, lines[first:end])) for first, end in pairwise([*self._first_lines, len(lines)])]

    def _say(self, text: str) -> None:
        self._lines.append(_Line(_INDENT + text))

    def _list(self, lead: str, entry: str, joint: str = ", ") -> None:
        """Add a name to the last line if it begins with these words, or else start a new line."""
        if self._lines[-1].text != _INDENT + lead:
            self._lines.append(_Line(_INDENT + lead, joint=joint))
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
            part = f"player {player} is {name}" if named else f"player {player} sits down"
            self._say(part + ", and is a traitor" * event["traitor"])

    def _on_begin(self, event: Event) -> None:
        player, number = event["player"], len(self.turns) + 1
        site = self._standing.get(player, "")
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
        self._first_lines.append(len(self._lines))
        self._lines.append(self._heading)
        self._doing = ""

    def _on_party(self, event: Event) -> None:
        if helpers := [self._who(player) for player in event["players"] if player != self.turns[-1].player]:
            self._heading.text += f", with {joined(helpers)}"

    def _on_use(self, event: Event) -> None:
        who = self._who(event["player"])
        name = "their ability" if event["name"] == who else event["name"]
        self._list(f"{who} uses", f"{name} ({event['effect']})" if "effect" in event else name)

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
        name = event.get("curse", event.get("keyword", ""))  # None for a curse that is not being played
        if self._doing in _ANNOUNCED and name is not None:
            self._say(worded(self._doing, event.get("amount", 1), name))

    def _on_banner(self, event: Event) -> None:
        self._list("adds to the number:", f"{event['value']} for {event['name']}")

    def _on_option(self, event: Event) -> None:
        self._say(f"{self._who(event['player'])} {'chooses' if event['option'] else 'does without'}: {event['effect']}")

    def _on_trigger(self, event: Event) -> None:
        self._say(f"{event['name']} takes effect ({event['effect']})")

    def _on_redraw(self, event: Event) -> None:
        self._say("those cards are discarded, to draw again" if event["again"] else f"draws {event['cards']} more")

    def _on_strain(self, event: Event) -> None:
        self._doing = "strain"
        self._say(f"the strain {'gives back' if event['recovered'] else 'takes'} {counted(event['cards'], 'card')}")

    def _on_durability(self, event: Event) -> None:
        if self._doing == "repair":
            self._say(f"item {event['die']} of {self._who(event['player'])} is now at {event['durability']}")

    def _on_card(self, event: Event) -> None:
        origin, zone = self._zones.get(event["uid"], "stock"), event["to"]
        self._zones[event["uid"]] = zone
        self._sizes.update({origin: -1})
        self._sizes.update({zone: 1})
        if zone == "board" and event["kind"] in ("terrain", "obstacle"):
            self._terrains[event["site"]] = event["name"]
        if zone == "revealed":
            self._tell_revealed(event["face"], from_pile=origin == "pile")
        elif zone == "deck":
            self._tell_shuffled_in(event, origin)
        elif event["kind"] != "character" and (lead := self._lead_for(event, origin)):
            number = f" ({event['site']})" if zone == "board" and event["kind"] in ("terrain", "obstacle") else ""
            self._list(lead, event["name"] + number)

    def _tell_revealed(self, face: str, *, from_pile: bool) -> None:
        if self._doing == "draw":
            self.turns[-1].drawn += 1
        verb = "draws" if self._doing == "draw" else "must discard"
        self._list(f"{verb}{' from the discard pile' * from_pile}:", face, " ")

    def _tell_shuffled_in(self, event: Event, origin: str) -> None:
        if self._doing == "revival":
            return
        if origin == "pile":
            self._list("recovers:", event["face"], " ")
        elif origin == "revealed":
            self._list("shuffles back, by Mastery:", event["face"], " ")
        elif event["kind"] == "advanced":
            self._list("learns", event["name"])
        elif origin == "shown":
            self._list("shuffled into the deck:", event["name"])

    def _lead_for(self, event: Event, origin: str) -> str:
        """Return the words before the name of a card that moves; none if the move is not worth reporting."""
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
        aimed = self._doing == "move"  # the action's own line says where to
        if site and player in self._standing and not aimed:
            self._list(f"now at {self._place(site)}:", self._who(player))
        self._standing[player] = site

    def _on_fire(self, event: Event) -> None:
        if event["site"]:
            self._say(f"{self._who(event['player'])} lights a fire")

    def _on_counter(self, event: Event) -> None:
        self._say(f"{event['counter']} is now {event['value']}")

    def _on_revival(self, event: Event) -> None:
        self._doing = "revival"
        self._say(f"REVIVAL {event['revivals']}: the discard pile becomes the deck")

    def _on_save(self, event: Event) -> None:
        self._doing = "save"
        self._say("the party saves the game, and the board is cleared")

    def _on_trade(self, event: Event) -> None:
        deed = "swaps an item with" if event["swapped"] else "gives an item to"
        self._say(f"{self._who(event['player'])} {deed} {self._who(event['receiver'])}")

    def _on_secret(self, event: Event) -> None:
        self._say(f"{self._who(event['player'])} spots a hidden number on {event['name']}")

    def _on_section(self, event: Event) -> None:
        self._say(f"the barge is {event['section']}")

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
