"""Reading a game's events in order."""

_FIGURES = {"move": "player", "fire": "player", "fog": "site", "counter": "counter"}
_ASIDE = {*_FIGURES, "section", "cleared", "choice"}


class Foul(AssertionError):
    """The log breaks a rule."""


class Over(Exception):
    """The game has ended, as the rules say it should."""


class Record:
    """Figures, fog and counters may be logged in any order: `latest` has the last word on each, to compare at rest."""

    def __init__(self, events):
        self.events = events
        self.index = 0
        self.last_action = 0
        self.latest = {kind: {} for kind in _FIGURES}
        self.section = None
        self.on_stall = None

    def peek(self):
        event = self.events[self.index]
        while (kind := event["event"]) in _ASIDE:
            if kind in _FIGURES:
                self.latest[kind][event[_FIGURES[kind]]] = event
            elif kind == "section":
                self.section = event["section"]
            elif kind == "choice":
                self.require(event["legal"], "the choice is not a legal one")
            self.index += 1
            event = self.events[self.index]
        if kind == "end" and event["outcome"] == "stalled_chain":
            self.on_stall()
        return event

    def is_next(self, kind, **fields):
        event = self.peek()
        return event["event"] == kind and all(event.get(name) == value for name, value in fields.items())

    def read(self, kind, /, **fields):
        """The next event, which must be of this kind and have these values."""
        event = self.peek()
        if event["event"] != kind or (fields and not fields.items() <= event.items()):
            self.foul(f"expected {kind} {fields}")
        self.index += 1
        return event

    def end(self, outcome):
        self.read("end", outcome=outcome)
        self.require(self.index == len(self.events), "play goes on after the end")
        raise Over(outcome)

    def require(self, holds, complaint):
        if not holds:
            self.foul(complaint)

    def foul(self, complaint):
        first = max(0, self.index - 25)
        lines = [
            f"{'>' if number == self.index else ' '} {number} {event}"
            for number, event in enumerate(self.events[first : self.index + 4], first)
        ]
        raise Foul("\n".join([complaint, *lines]))
