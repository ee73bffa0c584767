"""A game that a test plays by hand. Only this file knows the kernel's insides, and it reads the state from events."""

from collections import Counter

from sim7c.content.setup import combined_mode
from sim7c.engine.events import Narrator
from sim7c.kernel import choices
from sim7c.kernel.choices import MoveKind
from sim7c.kernel.game import advance, start, take_choice
from sim7c.kernel.legal import ChoiceList, list_choices
from sim7c.kernel.state import GameState, GameStatistics, GameStep, Log
from sim7c.single_games.transcript import Transcript
from sim7c.tables.build import build
from sim7c.tables.records import blank
from tests.kernel.rules.cards import does
from tests.support.scenarios import scenario

_DECLINED = ("use", "boost", "mastery", "keep")
_TALLY = blank(GameStatistics)  # large, and never read


class Table:
    """Play starts on `shore`, 010, which has `actions`, the keys in `shore`, and an arrow east if there is an 011.

    The deck is `deck` and the curse's own Curse card. `setup` is the curse's. A decision with one legal choice (copies
    count as one) is answered at once; any other waits in `decision` and `options` for `choose`.
    """

    def __init__(self, actions=None, cards=None, *, deck=None, shore=None, setup=(), **more):
        players, mode, game = more.pop("players", 1), more.pop("mode", "normal"), more.pop("game", 0)
        east = {"east": "011"} if any(card.get("number") == "011" for card in (cards or {}).values()) else {}
        actions = {"wait": does(), "rummage": does("recover 200", "recover 1", alone=True), **(actions or {})}
        home = {"kind": "terrain", "number": "010", "arrows": east, "actions": actions, **(shore or {})}
        self.scenario = more.pop("scenario", None) or scenario(
            cards={"shore": home, **(cards or {})},
            deck={"common": {"*": 19} if deck is None else deck, "character": more.pop("own", {})},
            curses={"ledge": {"start": "010", "route": ["shore.wait"], "setup": list(setup)}, **more.pop("curses", {})},
            **more,
        )
        self._built = build(self.scenario, players, combined_mode(self.scenario.content, mode))
        self._names, self._choices = self._built.names, blank(ChoiceList)
        self._game = blank(GameState, tables=self._built.tables, tally=_TALLY, log=blank(Log))
        self.restart(game)

    def restart(self, game):
        """Set up again, with the luck of another game number."""
        self._game.logging, self._game.log.count = True, 0
        self.events = []
        start(self._game, 0, game)
        self._play_on()
        return self

    # Choices

    def _play_on(self):
        game = self._game
        while True:
            advance(game)
            self.decision = GameStep(game.step).name.lower()
            list_choices(game, self._choices)
            legal = self._choices.entries[: self._choices.count]
            self._legal = {self._label(choice): choice for choice in legal}
            if len(self._legal) != 1 or self.decision == "action":
                break
            take_choice(game, legal[0])
        self.options = set(self._legal)
        numbers = game.log.entries[5 * len(self.events) : 5 * game.log.count]
        self.events += Narrator(self._built).events(numbers[at : at + 5] for at in range(0, len(numbers), 5))

    def _id(self, card):
        return self._names.designs[self._names.cards[card]].id

    def _label(self, choice):
        move, seat = choices.move_of(choice), choices.seat_of(choice)
        card, value = choices.card_of(choice), choices.value_of(choice)

        def top():
            item = self._game.players[seat].items[value]
            return self._id(item.cards[0]) if item.count else None

        if move in (MoveKind.PASS, MoveKind.SAVE):
            return MoveKind(move).name.lower()
        if move == MoveKind.DROP:
            return "drop", top()
        if move == MoveKind.TRADE:
            return ("swap", top(), self._id(card)) if card else ("give", top(), choices.receiver_of(choice) + 1)
        match self.decision:
            case "action":
                return self._names.actions[value].id, seat + 1
            case "target" if self._names.actions[self._game.act.action].type == "murder":
                return value
            case "target" | "clear":
                return self._names.sites[value].number
            case "help":
                return tuple(player for player in range(1, 6) if value >> player - 1 & 1)
            case "draw":
                return value
            case "use" | "boost":
                return self._id(self._game.offers[value].card)
            case "keep":
                return self._id(card), seat + 1
            case "place":
                return ("join", top()) if top() else ("die", seat + 1)
            case "option":
                return self._names.options[value]
            case "banner" if not card:
                return self._names.numbers[value]
            case "wear" | "repair":
                return top()
            case "give":
                return seat + 1
            case "consent" | "shield":
                return "yes"
        return self._id(card)

    def choose(self, *labels):
        for label in labels:
            assert label in self._legal, f"{label!r} is not among {self.options} at {self.decision}"
            take_choice(self._game, self._legal[label])
            self._play_on()
        return self

    def actions(self, player=1):
        """What this player can do, less the shore's own helpers. The shore's actions go by their own names."""
        assert self.decision == "action", self.decision
        found = {label[0] for label in self.options if label[1:] == (player,) and "." in label[0]}
        return {name.removeprefix("shore.") for name in found} - {"wait", "rummage"}

    def begin(self, action, *, player=1, to=None, helpers=()):
        """Choose an action, its target and who helps."""
        self.choose((action if "." in action else f"shore.{action}", player))
        if self.decision == "target":
            self.choose(to)
        if self.decision == "help":
            self.choose(tuple(sorted((player, *helpers))))
        return self

    def draws(self):
        """The numbers of cards that may be drawn, once nothing more is used."""
        self._decline("use")
        return sorted(self.options) if self.decision == "draw" else [self.last("draw")["cards"]]

    def draw(self, count=None):
        """By default the fewest that need no group trade."""
        self._decline("use")
        if self.decision == "draw":
            self.choose(self._usual_draw() if count is None else count)
        assert count is None or self.last("draw")["cards"] == count
        return self

    def _usual_draw(self):
        cost = self.last("begin")["cost"]
        return min(self.options) if len(self.last("party")["players"]) == 1 else cost

    def _decline(self, *decisions):
        while self.decision in decisions:
            self.choose("pass")
        return self

    def act(self, action, *, use=(), draw=None, **who):
        """A whole action, up to the first decision that its consequence asks for. No Skill card is kept."""
        return self.begin(action, **who).choose(*use).draw(draw)._decline(*_DECLINED)

    def get(self, skill, player=1):
        """Draw the whole deck, keep this Skill card, and recover the rest."""
        return self.begin("rummage", player=player).draw(self.count("deck")).choose((skill, player))

    def explore(self, site, *, action="fog.explore", **who):
        return self.act(action, to=site, **who)

    def walk(self, *sites, player=1, helpers=()):
        """Go from terrain to terrain, and lift the fog where there is any."""
        for site in sites:
            if site in self.fog():
                self.explore(site, player=player)
            self.act(f"{self.board()[self.site(player)]}.move", to=site, player=player, helpers=helpers)
        return self

    # What the events say

    def all(self, kind, **fields):
        return [event for event in self.events if event["event"] == kind and fields.items() <= event.items()]

    def last(self, kind, **fields):
        return self.all(kind, **fields)[-1]

    def _places(self):
        return list({event["uid"]: event for event in self.all("card")}.values())

    def cards(self, zone, **where):
        """The IDs of the cards in a zone, sorted. A plain Skill card's ID is its face."""
        wanted = {"to": zone, **where}.items()
        return sorted(event["card"] for event in self._places() if wanted <= event.items())

    def count(self, zone):
        return len(self.cards(zone))

    def faces(self, zone):
        return Counter(event["face"] for event in self._places() if event["to"] == zone)

    def hand(self, player=1):
        """Less the Character card."""
        character = self.cards("hand", player=player, kind="character")
        return [name for name in self.cards("hand", player=player) if name not in character]

    def items(self, player=1):
        """The sorted IDs of each item's cards = its durability."""
        dice = {event["die"]: event["durability"] for event in self.all("durability", player=player)}
        found = {tuple(self.cards("item", player=player, die=die)): shown for die, shown in dice.items()}
        return {cards: shown for cards, shown in found.items() if cards}

    def board(self):
        laid = [event for event in self._places() if event["to"] == "board"]
        return {event["site"]: event["card"] for event in laid if event["kind"] in ("terrain", "obstacle")}

    def fog(self):
        latest = {event["site"]: event for event in self.all("fog")}
        return {site: event["area"] for site, event in latest.items() if event["laid"]}

    def site(self, player=1):
        return self.last("move", player=player)["site"]

    def fire(self, player=1):
        return next((event["site"] for event in reversed(self.all("fire", player=player))), None)

    def counter(self, name):
        return next((event["value"] for event in reversed(self.all("counter", counter=name))), 0)

    @property
    def transcript(self):
        return "\n".join(Transcript(self.events).lines)

    @property
    def successes(self):
        return self.last("result")["successes"]

    @property
    def outcome(self):
        return next((event["outcome"] for event in self.all("end")), None)
