"""Works out what the map editor shows: the squares, the gaps between them, and the cards on the chosen square."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from sim7c.words import value_text
from sim7c.workbench.design import goals
from sim7c.workbench.design.drafting import dotted
from sim7c.workbench.design.layout import STEPS, beside
from sim7c.workbench.design.model import CurseDesign, Entry, Point, number_of, phrases_of

Estimates = Mapping[str, float]
"""For the dotted path of a cost, the estimated change in the win rate, from -1 to 1, if it were 1 higher."""

AREA_COLOURS = 8


def estimate_text(estimate: float | None) -> str:
    """Format an estimate in points of win rate, as in `≈ −4`. The text is empty if there is no estimate."""
    if estimate is None:
        return ""
    points = round(100 * estimate)
    return f"≈ {points:+d}".replace("-", "−") if points else "≈ 0"


def area_colours(design: CurseDesign) -> dict[str, int]:
    """Return the number of each area's colour, by the area's ID."""
    return {area_id: index % AREA_COLOURS for index, area_id in enumerate(design.areas)}


def board(design: CurseDesign, places: Mapping[str, Point], estimates: Estimates) -> dict[str, Any]:
    """Return what the map shows. Positions count squares from the top left corner, and a gap lies at a half.

    Returns:
        A dictionary with the map's `width` and `height`, its `cards`, the empty squares `beside` them, the `gaps`
        between neighbours, and the `far` links between cards that the arrows join but that do not lie side by side.
    """
    taken = set(places.values())
    empty = {beside(point, direction) for point in taken for direction in STEPS} - taken
    left, top = (min(point[axis] for point in empty) for axis in (0, 1))

    def at(x: float, y: float) -> dict[str, float]:
        return {"x": x - left, "y": y - top}

    by_number: dict[str, list[str]] = {}
    for card_id, card in design.cards.items():
        by_number.setdefault(number_of(card), []).append(card_id)
    arrows = {
        number: {to for card_id in by_number[number] for to in design.cards[card_id].get("arrows", {}).values()}
        for number in places
    }
    goal_cards = {goal.partition(".")[0] for goal in goals.goals_of(design)}
    cards = [
        _square(design, number, by_number, goal_cards, estimates) | at(*point) | {"point": point}
        for number, point in sorted(places.items(), key=lambda place: place[1][::-1])
    ]
    numbers, gaps = {point: number for number, point in places.items()}, []
    for number, (x, y) in places.items():
        for direction in ("east", "south"):
            if other := numbers.get(side := beside((x, y), direction)):
                state = ("apart", "one-way", "joined")[(other in arrows[number]) + (number in arrows[other])]
                gap = {"first": number, "second": other, "direction": direction, "state": state}
                gaps.append(gap | at((x + side[0]) / 2, (y + side[1]) / 2))
    side_by_side = {frozenset((gap["first"], gap["second"])) for gap in gaps}
    linked = {frozenset((number, other)) for number in places for other in arrows[number] & places.keys() - {number}}
    return {
        "width": max(x for x, _ in empty) - left + 1,
        "height": max(y for _, y in empty) - top + 1,
        "cards": cards,
        "beside": [at(*point) | {"point": point, "where": _where(numbers, point)} for point in sorted(empty)],
        "gaps": gaps,
        "far": [[at(*places[number]) for number in pair] for pair in sorted(map(sorted, linked - side_by_side))],
    }


def _where(numbers: Mapping[Point, str], point: Point) -> str:
    """Describe an empty square by its neighbours, as in `east of 010, south of 014`."""
    sides = ((direction, (point[0] - east, point[1] - south)) for direction, (east, south) in STEPS.items())
    return ", ".join(f"{direction} of {numbers[side]}" for direction, side in sides if side in numbers)


def _square(
    design: CurseDesign, number: str, by_number: Mapping[str, list[str]], goal_cards: Collection[str], found: Estimates
) -> dict[str, Any]:
    """Return what the square of one terrain or obstacle shows."""
    card_id = design.first_laid(by_number[number])
    card = design.cards[card_id]
    events = [event_id for event in card.get("events", ()) for event_id in by_number.get(event, ())]
    marks = {
        "start": number == design.curse["start"],
        "goal": any(here in goal_cards for here in (*by_number[number], *events)),
    }
    paths = [
        dotted("cards", here, "actions", name, "cost") for here in (card_id, *events) for name in _actions(design, here)
    ]
    return {
        "number": number,
        "name": design.name_of(card_id).removeprefix(f"Terrain {number}").removeprefix(f"Obstacle {number}"),
        "kind": card["kind"],
        "colour": area_colours(design).get(card.get("area", "")),
        "marks": [*(mark for mark, shown in marks.items() if shown), *{_mark(design.cards[e]): 0 for e in events}],
        "estimate": max((found[path] for path in paths if path in found), key=abs, default=None),
    }


def _actions(design: CurseDesign, card_id: str) -> dict[str, Entry]:
    return dict(design.cards[card_id].get("actions", {}))


def _mark(event: Entry) -> str:
    return "food" if event.get("hunting_ground") else "fire" if "fire" in event.get("resources", ()) else "event"


def things_at(design: CurseDesign, number: str, own_cards: Collection[str], estimates: Estimates) -> list[Entry]:
    """Return the rows that list what lies at one place on the map.

    There is a row for each card at the place, and for each of the user's cards that their `take` effects bring into
    play. The place's fog has a row too. Each row has the `card` ID, a `label`, and the `actions` with their costs and
    estimates.
    """

    def action_row(name: str, action: Entry, *keys: str) -> Entry:
        path = dotted(*keys, "cost")
        needs = f"needs {value_text(action['need'])} ★" if action["need"] else ""
        return {"name": name, "path": path, "cost": action["cost"], "needs": needs, "estimate": estimates.get(path)}

    here = design.cards_at(number)
    text = "\n".join(phrase for card_id in here for phrase in phrases_of(design.cards[card_id]))
    given = [card_id for taken in re.findall(r"\btake ([0-9]+)", text) for card_id in design.numbered(taken)]
    rows: list[Entry] = [
        {
            "card": card_id,
            "label": design.label_of(card_id),
            "removable": card_id != here[0],
            "actions": [
                action_row(name, action, "cards", card_id, "actions", name)
                for name, action in _actions(design, card_id).items()
            ],
        }
        for card_id in dict.fromkeys([*here, *(card_id for card_id in given if card_id in own_cards)])
    ]
    if area_id := design.cards[here[0]].get("area"):
        area = design.areas[area_id]
        explore = action_row("explore", area["explore"], "areas", area_id, "explore")
        rows.append(
            {"card": "", "label": f"Every terrain in the area “{area['name'] or area_id}”", "actions": [explore]}
        )
    return rows
