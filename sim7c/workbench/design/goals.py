"""Adding, ordering and removing the goals of a curse, which are the actions that a party must complete to lift it.

Each goal that the editor adds raises the counter `goals` by 1. The curse is lifted when the counter reaches the number
of such goals. If the designer has already written an action that lifts the curse, the goals unlock that action instead.
"""

import re
from collections.abc import Mapping

import sim7c
from sim7c.workbench.design.model import CurseDesign, Entry, free_id, number_of
from sim7c.workbench.design.pieces import starting_entry

_COUNT = "count goals"
_THRESHOLD = re.compile(r"\bgoals >= [0-9]+")


def goals_of(design: CurseDesign) -> list[str]:
    """Return the goals that the curse's `route` lists, or else the actions that lift the curse, as `card.action`."""
    return [entry for entry in design.curse["route"] if "." in entry] or list(_endings(design))


def can_be_lifted(design: CurseDesign) -> bool:
    """Return whether any effect, anywhere in the content, lifts the curse."""
    return bool(_endings(design)) or _lifts(design, repr(design.content))


def add_goal(design: CurseDesign, number: str) -> None:
    """Give the terrain with this number a new action, which the party must complete to lift the curse."""
    card_id, card = design.map_card_id(number), design.map_card(number)
    if card["kind"] != "terrain":
        raise sim7c.InputError("A goal must lie on a terrain.")
    own_endings = {goal: action for goal, action in _endings(design).items() if _COUNT not in action["success"]}
    action = starting_entry("goal") | {"success": [_COUNT]}
    if not own_endings:
        action["success"].append(f"if goals >= 1: lift {design.curse_id}")
    for ending in own_endings.values():
        if not any(map(_THRESHOLD.fullmatch, ending.get("requires", ()))):
            ending["requires"] = [*ending.get("requires", ()), "goals >= 1"]
    route = design.curse["route"] if any("." in entry for entry in design.curse["route"]) else goals_of(design)
    actions = card.setdefault("actions", {})
    actions[action_id := free_id("goal", actions)] = action
    place = next((index for index, entry in enumerate(route) if entry in own_endings), len(route))
    # If several actions lift the curse, the party needs only one of them, which `route` cannot express. In that case,
    # do not start a `route`: the simulated players work out the goals themselves.
    if route is design.curse["route"] or len(own_endings) < 2:
        design.curse["route"] = [*route[:place], f"{card_id}.{action_id}", *route[place:]]
    design.curse["avoid"] = [avoided for avoided in design.curse["avoid"] if avoided != number]
    tidy(design)


def remove_goal(design: CurseDesign, goal: str) -> None:
    """Delete the action of a goal, which is written as `card.action`, from its card."""
    card_id, _, action_id = goal.partition(".")
    design.cards.get(card_id, {}).get("actions", {}).pop(action_id, None)
    tidy(design)


def move_goal_earlier(design: CurseDesign, goal: str) -> None:
    """Swap a goal with the one before it in the curse's `route`, and drop any terrains that are listed there."""
    order = goals_of(design)
    if goal in order[1:]:
        place = order.index(goal)
        order[place - 1 : place + 1] = goal, order[place - 1]
        design.curse["route"] = order


def rename_actions(design: CurseDesign, card_id: str, new_ids: Mapping[str, str]) -> None:
    """Update every `route` after a card's actions have been renamed. `new_ids` maps each old ID to the new one."""
    renamed = {f"{card_id}.{old}": f"{card_id}.{new}" for old, new in new_ids.items()}
    for way in _ways(design):
        way["route"] = [renamed.get(entry, entry) for entry in way["route"]]


def tidy(design: CurseDesign) -> None:
    """Update the curse after goals or terrains have been added or deleted.

    Deleted ones are dropped from every `route` and `avoid` list. The number of goals that is needed to lift the curse
    is set to the number that now exist.
    """
    actions = _actions(design)
    known = {*actions, *(number_of(card) for card in design.cards.values() if card["kind"] == "terrain")}
    for way in _ways(design):
        for key in ("route", "avoid"):
            way[key] = [entry for entry in way[key] if entry in known]
    counted = [action for action in actions.values() if _COUNT in action.get("success", ())]
    if all(action.get("once") for action in counted):  # If not, the designer uses `goals` for another purpose.
        for ending in _endings(design).values():
            for key in {"success", "requires"}.intersection(ending):
                phrases = (_THRESHOLD.sub(f"goals >= {len(counted)}", phrase) for phrase in ending[key])
                ending[key] = [phrase for phrase in phrases if phrase != "goals >= 0"]


def _ways(design: CurseDesign) -> list[Entry]:
    return [way for curse in design.content["curses"].values() for way in (curse, *curse["ways"].values())]


def _actions(design: CurseDesign) -> dict[str, Entry]:
    return {
        f"{card_id}.{action_id}": action
        for card_id, card in design.cards.items()
        for action_id, action in card.get("actions", {}).items()
    }


def _endings(design: CurseDesign) -> dict[str, Entry]:
    """Return the actions whose success can lift the curse, by `card.action`."""
    return {
        goal: action for goal, action in _actions(design).items() if _lifts(design, " ".join(action.get("success", ())))
    }


def _lifts(design: CurseDesign, text: str) -> bool:
    return re.search(rf"\b(?i:lift) +{re.escape(design.curse_id)}(?![\w-])", text) is not None
