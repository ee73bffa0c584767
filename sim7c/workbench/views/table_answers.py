"""Answers a player's questions during a real game: how many cards to draw, and whether to hunt, craft or walk on."""

from typing import Any, NamedTuple

import sim7c
from sim7c import limits
from sim7c.workbench import tracking
from sim7c.workbench.jobs import Job, JobSpec
from sim7c.workbench.questions import command_for
from sim7c.workbench.views.base import Component, ViewContext
from sim7c.workbench.views.status import JobStatus
from sim7c.workbench.widgets import Fragment, ToggleButtons, panel


class StepperField(NamedTuple):
    """The label, default value and range of a number that the user changes with plus and minus buttons."""

    label: str
    default: int
    low: int
    high: int


_NUMBERS = {
    "draw": StepperField("Cards to draw", 2, 0, limits.COST),
    "need": StepperField("Successes needed", 2, 0, limits.NEED),
    "involved": StepperField("Characters in it", 1, 1, 4),
    "confidence": StepperField("Chance to aim for, %", 90, 50, 100),
    "reduction": StepperField("Fewer cards", 0, 0, limits.COST),
    "bonus": StepperField("More successes", 0, 0, limits.NEED),
    "sevens": StepperField("A seven is worth", 0, 0, limits.SEVEN_WORTH),
    "hunt_draw": StepperField("Cards to draw", 2, 0, limits.COST),
    "hunt_need": StepperField("Successes needed", 2, 0, limits.NEED),
    "food": StepperField("Cards its food recovers", 6, 0, limits.DECK),
    "need_2": StepperField("With these successes", 0, 0, limits.NEED),
    "food_2": StepperField("it recovers", 9, 0, limits.DECK),
    "need_3": StepperField("And with these", 0, 0, limits.NEED),
    "food_3": StepperField("it then recovers", 12, 0, limits.DECK),
    "craft": StepperField("Cards to craft it", 3, 0, limits.COST),
    "uses": StepperField("Times it will be used", 3, 1, 6),
    "walk": StepperField("Cards for each move", 2, 0, limits.COST),
    "moves": StepperField("Moves", 3, 0, 99),
    "other": StepperField("Other cards on the way", 0, 0, limits.COST),
}
_STEP_SIZES = {"confidence": 5}
_ACTION = "The action", ["draw", "need"]
_HUNT = "The hunt", ["hunt_draw", "hunt_need", "food"]
_ITEM = "An item or a skill gives", ["reduction", "bonus", "sevens"]
_QUESTIONS = {
    "draw": ("Draw", [(_ACTION[0], [*_ACTION[1], "involved", "confidence"]), _ITEM]),
    "hunt": ("Hunt", [_HUNT, ("Better prey (0 successes: none)", ["need_2", "food_2", "need_3", "food_3"]), _ITEM]),
    "craft": (
        "Craft",
        [("The item", ["craft", "uses"]), ("It gives", _ITEM[1]), ("It is for this action", _ACTION[1])],
    ),
    "food": ("Reach food", [("The way", ["walk", "moves", "other"]), _HUNT]),
}
_LOCKS = {"open": "More may be drawn", "locked": "Locked"}
_ROUTE_GAMES = 200_000


class TableAnswers(Component):
    """The panel for asking one question about a real game.

    The answer is placed above the input fields, so that both fit on a phone's screen.
    """

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.jobs: list[Job] = []
        # The question that the visible answer belongs to. While it is unchanged, the old answer stays until the new one
        # is ready.
        self._answer_is_for = ""
        with panel("Your question"):
            self._questions = ToggleButtons("Question", self._set_question, labelled=False).classes("fill")
            self._answer = Fragment(name="answer")
            self._status = JobStatus(self)
            self._locks = ToggleButtons("Lock", self._set_lock, labelled=False).classes("fill")
            self._fields = Fragment(self._step, name="fields")
            self._details = Fragment(name="details")

    def refresh(self) -> None:
        table = self.workspace.state.table
        self._questions.offer({key: name for key, (name, _) in _QUESTIONS.items()}, [table.question])
        self._locks.offer(_LOCKS, ["locked" if getattr(table, self._lock_name) else "open"])
        self._locks.visible = table.question != "food"
        groups = [
            (title, [(key, _NUMBERS[key].label, self._number(key), *self._range(key)) for key in keys])
            for title, keys in _QUESTIONS[table.question][1]
        ]
        self._fields.show("steppers", groups)
        self.jobs = self.workspace.jobs.schedule("live", [getattr(self, f"_{table.question}_spec")()])
        (job,) = self.jobs
        self._status.follow(self.jobs if job.error or table.question == "food" else [])
        if job.succeeded:
            self._answer.show(f"{table.question}_answer", job.data)
            self._details.show(f"{table.question}_details", job.data)
        elif job.error or self._answer_is_for != table.question:
            self._answer.show_text("")
            self._details.show_text("")
        self._answer_is_for = table.question

    @property
    def _lock_name(self) -> str:
        return "hunt_locked" if self.workspace.state.table.question in ("hunt", "food") else "locked"

    def _range(self, key: str) -> tuple[int, int]:
        return _NUMBERS[key].low, self.workspace.state.table.players if key == "involved" else _NUMBERS[key].high

    def _number(self, key: str) -> int:
        return min(self.workspace.state.table.numbers.get(key, _NUMBERS[key].default), self._range(key)[1])

    def _action(self, prefix: str = "") -> str:
        more = "" if getattr(self.workspace.state.table, self._lock_name) else "+"
        return f"{self._number(f'{prefix}draw')}{more}/{self._number(f'{prefix}need')}"

    def _item(self) -> dict[str, Any]:
        effects = {key: self._number(key) for key in ("bonus", "sevens") if self._number(key)}
        reduction = self._number("reduction")
        return effects | {"reductions": (reduction,) if reduction else ()}

    def _draw_spec(self) -> JobSpec:
        options = {"confidence": self._number("confidence") / 100, **self._item()}
        if self.workspace.state.table.players > 1:
            options["involved"] = self._number("involved")
        return self._spec("How many cards to draw", "odds", sim7c.draw_odds, self._action(), options)

    def _hunt_spec(self) -> JobSpec:
        better = [(self._number(f"need_{tier}"), self._number(f"food_{tier}")) for tier in (2, 3)]
        tiers = [(self._number("hunt_need"), self._number("food")), *(tier for tier in better if tier[0])]
        options = {"tiers": tuple(f"{need}={food}" for need, food in tiers), **self._item()}
        return self._spec("The hunt", "hunt", sim7c.hunt_odds, self._action("hunt_"), options)

    def _craft_spec(self) -> JobSpec:
        options = {"used_on": self._action(), "uses": self._number("uses"), **self._item()}
        return self._spec("The craft", "craft", sim7c.craft_odds, f"{self._number('craft')}+/0", options)

    def _food_spec(self) -> JobSpec:
        number, keys = self._number, tracking.table_keys(self.workspace.state.table)
        steps = [f"Walk: {number('walk')} repeat={number('moves')}"] if number("moves") else []
        steps += [f"Other cards: {number('other')}"] if number("other") else []
        steps += [f"Hunt: {number('hunt_draw')}/{number('hunt_need')} recover={number('food')}"]
        keys["games"] = _ROUTE_GAMES
        command = command_for("route", [], {"steps": steps, **keys})

        def work(job: Job) -> sim7c.RouteResult:
            return sim7c.route(steps, scenario=tracking.real_deck(), **keys, cancel=job.cancel)

        return JobSpec(command, "The way to food", work, command)

    def _spec(self, title: str, name: str, call: Any, action: str, options: dict[str, Any]) -> JobSpec:
        options |= tracking.table_keys(self.workspace.state.table)
        command = command_for(name, [action], options)
        return JobSpec(command, title, lambda job: call(action, scenario=tracking.real_deck(), **options), command)

    def _step(self, choice: str) -> None:
        key, change = choice.split()
        low, high = self._range(key)
        stepped = self._number(key) + int(change) * _STEP_SIZES.get(key, 1)
        self.workspace.state.table.numbers[key] = min(max(stepped, low), high)
        self.workspace.changed()

    def _set_question(self, question: str) -> None:
        self.workspace.state.table.question = question
        self.workspace.changed()

    def _set_lock(self, lock: str) -> None:
        setattr(self.workspace.state.table, self._lock_name, lock == "locked")
        self.workspace.changed()
