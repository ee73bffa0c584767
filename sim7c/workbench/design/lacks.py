"""Says in a player's words what a curse still lacks, and which parts of it are probably mistakes."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import sim7c
from sim7c.words import joined
from sim7c.workbench.design import goals
from sim7c.workbench.design.card_fields import cause_of
from sim7c.workbench.design.map_edits import arrows_of
from sim7c.workbench.design.model import MAP_KINDS, CurseDesign, number_of, phrases_of

# The kinds of problem reported by `sim7c.check` that make a curse impossible to win.
_FATAL_KINDS = ("unreachable goal", "unreachable waypoint", "cut off")
_MAX_NAMED = 6


class Lack(NamedTuple):
    """A message for the designer about something that a curse lacks, or about a likely mistake in it."""

    text: str
    fatal: bool = False  # Whether no game can be won until it is put right.
    card: str = ""  # The ID of the card to open, if there is one.


def is_unfinished(check: sim7c.CheckResult) -> bool:
    """Return whether a check shows that no game can be won."""
    return any(finding.kind in _FATAL_KINDS for finding in check.findings)


def lacks(design: CurseDesign, check: sim7c.CheckResult, own_cards: Collection[str]) -> list[Lack]:
    """Return what the curse lacks, with whatever prevents a win first.

    Args:
        design: The curse.
        check: The result of `sim7c.check` for it.
        own_cards: The IDs of the user's cards. Only those are searched for parts that never come into play.
    """
    found = [_reworded(design, finding.kind, finding.path, finding.message) for finding in check.findings]
    own = [card_id for card_id in design.cards if card_id in own_cards]
    found += [*_stranded(design, own), *_never_taken(design, own), *_perishable(design, own)]
    if design.map_card_id(design.curse["start"]) in own_cards:
        found += _missing_parts(design, own)
    return sorted(dict.fromkeys(found), key=lambda lack: not lack.fatal)


def _reworded(design: CurseDesign, kind: str, path: str, message: str) -> Lack:
    """Turn a finding of `sim7c.check` into a sentence that names cards by their numbers and names."""
    fatal, cause = kind in _FATAL_KINDS, cause_of(message)
    if cause.startswith('No "lift '):
        if not goals.can_be_lifted(design):
            return Lack("It has no goal yet. Choose a terrain on the map, and press “Add a goal”.", True)
        return Lack("The party can never get to an action that lifts the curse.", True)
    if (goal := re.fullmatch(r'Goal "([^.]+)\..*" cannot be reached: (.*)', cause)) and goal[1] in design.cards:
        why = "join it to the start." if goal[2].startswith("no chain") else goal[2]
        return Lack(f"The goal on {design.label_of(goal[1])} is out of reach: {why}", True, goal[1])
    section, _, rest = path.partition(".")
    card_id = rest.partition(".")[0].strip('"')
    if section != "cards" or card_id not in design.cards:
        return Lack(cause, fatal)
    cause = "Nobody can leave it. Give it a move action." if kind == "dead end" else cause
    return Lack(f"{design.label_of(card_id)}: {cause}", fatal, card_id)


def _mentioned_numbers(design: CurseDesign) -> set[str]:
    """Return the card numbers that an effect can bring into play, or that are laid with another card."""
    holders = [*design.cards.values(), *design.content["characters"].values(), *design.areas.values()]
    holders += [{"actions": {"": area.get("explore", {})}} for area in design.areas.values()]
    text = "\n".join([*design.curse["setup"], *(phrase for holder in holders for phrase in phrases_of(holder))])
    found = re.findall(r"\b(?:take|of|with|go) +(white +)?([0-9]+)", text, re.IGNORECASE)
    numbers = {f"{'white ' if white else ''}{int(digits):03d}" for white, digits in found}
    laid = {number for card in design.cards.values() for number in (*card.get("events", ()), card.get("companion"))}
    return {*numbers, *filter(None, laid), design.content["rules"]["paranoid"]}


def _stranded(design: CurseDesign, own: list[str]) -> Iterator[Lack]:
    """Find the user's terrains that neither arrows nor effects connect to a start."""
    starts = [curse["start"] for curse in design.content["curses"].values()]
    reached = list(design.places.keys() & {*starts, *_mentioned_numbers(design)})
    for number in reached:  # The list grows as neighbours are found.
        onward = {*arrows_of(design, number).values(), number.removeprefix("white ")}
        reached += (onward & design.places.keys()) - {*reached}
    numbers = sorted({number_of(design.cards[card_id]) for card_id in own} & design.places.keys() - {*reached})
    if numbers:
        named = [*numbers[:_MAX_NAMED], "more"] if len(numbers) > _MAX_NAMED else numbers
        yield Lack(f"Nothing leads to {joined(named)}. Press the gap between two terrains to join them.")


def _never_taken(design: CurseDesign, own: list[str]) -> Iterator[Lack]:
    """Find the user's numbered cards that can never enter play, because no terrain and no effect brings them in."""
    if any(card.get("banners") for card in design.cards.values()):
        return  # A card's banner can change which number an effect takes, so any card might be reachable.
    mentioned = _mentioned_numbers(design)
    for card_id in own:
        card = design.cards[card_id]
        number, in_box = number_of(card), card.get("copies") and card.get("color") != "gold"
        if number and in_box and number not in mentioned and card["kind"] not in (*MAP_KINDS, "state", "experience"):
            advice = f"Give some action the effect “take {number}”."
            advice = "Lay it with a terrain." if card["kind"] == "permanent" else advice
            yield Lack(f"{design.label_of(card_id)} never comes into play. {advice}", card=card_id)


def _perishable(design: CurseDesign, own: list[str]) -> Iterator[Lack]:
    """Find the user's items that a goal requires. The party can lose an item, and then it can no longer win."""
    needed = set[str]()
    for card_id, _, action_id in (goal.partition(".") for goal in goals.goals_of(design)):
        conditions = design.cards.get(card_id, {}).get("actions", {}).get(action_id, {}).get("requires", ())
        needed.update(number.zfill(3) for number in re.findall(r"(?<!not )\bholding ([0-9]+)", " ".join(conditions)))
    for card_id in own:
        if design.cards[card_id]["kind"] == "item" and number_of(design.cards[card_id]) in needed:
            advice = "A quest item cannot be lost, so you may want to change its kind."
            label = design.label_of(card_id)
            yield Lack(f"A goal needs {label}, but an item can wear out or be used up. {advice}", card=card_id)


def _missing_parts(design: CurseDesign, own: list[str]) -> Iterator[Lack]:
    """Suggest the ingredients that nearly every curse has and that this one lacks."""
    cards = [design.cards[card_id] for card_id in own]
    phrases = " ".join(phrase for card in cards for phrase in phrases_of(card))
    if len(design.places) < 2:
        if not goals.can_be_lifted(design):
            yield Lack("It has only one terrain. Press a + beside it to add another.")
    elif not any(card.get("hunting_ground") for card in cards) and not re.search(r"recover|take 00[1-6]", phrases):
        yield Lack("It has no food, so the party never gets cards back. A hunting ground would give some.")
