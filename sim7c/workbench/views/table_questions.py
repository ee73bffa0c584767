"""The questions that a player can ask during a real game: the numbers that each needs, and the job that answers it."""

from typing import Any, NamedTuple

import sim7c
from sim7c import limits
from sim7c.workbench import tracking
from sim7c.workbench.jobs import JobSpec
from sim7c.workbench.questions import command_for
from sim7c.workbench.state import TrackedGame


class StepperField(NamedTuple):
    """The label, default value and range of a number that the user changes with plus and minus buttons."""

    label: str
    default: int
    low: int
    high: int
    step: int = 1


class TableQuestion(NamedTuple):
    """The form for one question at a real table, such as whether to hunt.

    `lock` is the name of the `TrackedGame` field that says whether the action is locked. `groups` maps each heading of
    the form to the names of the number fields under it.
    """

    title: str
    lock: str
    groups: dict[str, list[str]]


_ACTION = {
    "draw": StepperField("Cards to draw", 2, 0, limits.COST),
    "need": StepperField("Successes needed", 2, 0, limits.NEED),
}
_ITEM = {
    "reduction": StepperField("Fewer cards", 0, 0, limits.COST),
    "bonus": StepperField("More successes", 0, 0, limits.NEED),
    "sevens": StepperField("A seven is worth", 0, 0, limits.SEVEN_WORTH),
}
# The action, the hunt and the craft each have their own numbers, whose names differ by a prefix.
_NUMBERS = {
    **{prefix + key: field for prefix in ("", "hunt_", "craft_") for key, field in (_ACTION | _ITEM).items()},
    "involved": StepperField("Characters in it", 1, 1, 4),
    "confidence": StepperField("Chance to aim for, %", 90, 50, 100, step=5),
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
# Each level of better prey needs more successes than the level before it.
_POORER_PREY = {"need_2": ["hunt_need"], "need_3": ["hunt_need", "need_2"]}
_HUNT = {
    "The hunt": ["hunt_draw", "hunt_need", "food"],
    "An item or a skill gives": [f"hunt_{key}" for key in _ITEM],
    "Better prey (0 successes: none)": ["need_2", "food_2", "need_3", "food_3"],
}
QUESTIONS = {
    "draw": TableQuestion(
        "How many cards to draw",
        "locked",
        {"The action": [*_ACTION, "involved", "confidence"], "An item or a skill gives": [*_ITEM]},
    ),
    "hunt": TableQuestion("Is the hunt worth it?", "hunt_locked", _HUNT),
    "craft": TableQuestion(
        "Does the item pay?",
        "craft_locked",
        {
            "The item": ["craft", "uses"],
            "It gives": [f"craft_{key}" for key in _ITEM],
            "It is for this action": [f"craft_{key}" for key in _ACTION],
        },
    ),
    "food": TableQuestion("Can we reach food?", "hunt_locked", {"The way": ["walk", "moves", "other"], **_HUNT}),
}


def number(table: TrackedGame, key: str) -> int:
    """Return the number that the user entered under this name, or its default."""
    value = min(table.numbers.get(key, _NUMBERS[key].default), _highest(table, key))
    return 0 if not value and key in _POORER_PREY else max(value, _lowest(table, key))


def step(table: TrackedGame, key: str, direction: int) -> None:
    """Raise a number by one step if `direction` is 1, or lower it if that is -1."""
    value = number(table, key) + direction * _NUMBERS[key].step
    if key in _POORER_PREY and direction < 0 and value < _lowest(table, key):
        value = 0
    table.numbers[key] = min(max(value, _NUMBERS[key].low), _highest(table, key))


def steppers(table: TrackedGame, question: str) -> list[tuple[str, list[tuple[str, str, int, int, int]]]]:
    """Return each heading of a question's form, with the name, label, value and range of each number under it."""
    return [
        (
            title,
            [(key, _NUMBERS[key].label, number(table, key), _NUMBERS[key].low, _highest(table, key)) for key in keys],
        )
        for title, keys in QUESTIONS[question].groups.items()
    ]


def has_crafted_item(table: TrackedGame) -> bool:
    """Return whether the user has entered any effect for the item to craft."""
    return any(number(table, f"craft_{key}") for key in _ITEM)


def end_action(table: TrackedGame) -> None:
    """Reset the real game's current action: whether it is locked, the item used, and who helps."""
    table.locked = False
    for key in (*_ITEM, "involved"):
        table.numbers.pop(key, None)


def job_spec(table: TrackedGame, question: str) -> JobSpec:
    """Return the specification of the job that answers a question, with the command that gives the same answer."""
    call: Any
    if question == "draw":
        name, call, action = "odds", sim7c.draw_odds, _action(table, "")
        options = {"confidence": number(table, "confidence") / 100, **_item(table, "")}
        if table.players > 1:
            options["involved"] = number(table, "involved")
    elif question == "craft":
        name, call, action = "craft", sim7c.craft_odds, f"{number(table, 'craft')}+/0"
        options = {"used_on": _action(table, "craft_"), "uses": number(table, "uses"), **_item(table, "craft_")}
    else:
        name, call, action = "hunt", sim7c.hunt_odds, _action(table, "hunt_")
        better = [(number(table, f"need_{tier}"), number(table, f"food_{tier}")) for tier in (2, 3)]
        tiers = [(number(table, "hunt_need"), number(table, "food")), *(tier for tier in better if tier[0])]
        options = {"tiers": [f"{need}={food}" for need, food in tiers], **_item(table, "hunt_")}
        if question == "food":
            options["walk"] = [*(number(table, "walk") for _ in range(number(table, "moves"))), number(table, "other")]
    options |= tracking.table_keys(table)
    command, title = command_for(name, [action], options), QUESTIONS[question].title
    return JobSpec(command, title, lambda job: call(action, scenario=tracking.real_deck(), **options), command)


def _lowest(table: TrackedGame, key: str) -> int:
    return max((number(table, poorer) + 1 for poorer in _POORER_PREY.get(key, ())), default=_NUMBERS[key].low)


def _highest(table: TrackedGame, key: str) -> int:
    return table.players if key == "involved" else _NUMBERS[key].high


def _action(table: TrackedGame, prefix: str) -> str:
    locked = getattr(table, f"{prefix}locked")
    return f"{number(table, f'{prefix}draw')}{'' if locked else '+'}/{number(table, f'{prefix}need')}"


def _item(table: TrackedGame, prefix: str) -> dict[str, Any]:
    names = {"reduction": "reductions", "bonus": "bonus", "sevens": "sevens"}
    return {option: number(table, prefix + key) for key, option in names.items() if number(table, prefix + key)}
