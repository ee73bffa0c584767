"""The fields of the card editor, and the conversion between a card and what is typed in them."""

import itertools
import re
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

import sim7c
from sim7c.words import counted, value_text
from sim7c.workbench.design.drafting import defaults, dotted
from sim7c.workbench.design.layout import STEPS
from sim7c.workbench.design.model import MAP_KINDS, CurseDesign, Entry, number_of
from sim7c.workbench.design.phrases import as_phrase

KINDS = {
    "terrain": "Terrain",
    "permanent": "Permanent event",
    "temporary": "Temporary event",
    "item": "Item",
    "quest": "Quest item",
    "skill": "Skill",
    "advanced": "Advanced Skill",
    "bonus": "Bonus",
    "state": "State",
    "obstacle": "Obstacle",
    "weather": "Weather",
    "experience": "Experience",
    "companion": "Companion",
    "curse": "Curse",
}
WITH_FACE = ("skill", "advanced")
_WITH_DURABILITY = ("item", *WITH_FACE)
_NUMBERED = KINDS.keys() - {"advanced"}

Control = Literal["text", "number", "words", "pairs", "flag", "one", "several", "effect", "condition", "lasting"]
"""How a value is entered. The last three are lists of phrases."""


class CardField(NamedTuple):
    """One field of a card or of an action in the card editor."""

    key: str  # The key in a scenario file. An arrow's key is its direction.
    label: str
    control: Control
    kinds: Collection[str] = KINDS.keys()  # The kinds of card that show the field.
    hint: str = ""
    rare: bool = False  # Whether the field is rarely used, and so is hidden in a collapsed section.


CARD_FIELDS = (
    CardField("name", "Name", "text"),
    CardField("kind", "Kind of card", "one"),
    CardField("number", "Number", "text", _NUMBERED),
    CardField("area", "Area", "one", KINDS.keys() - {*WITH_FACE}),
    CardField("copies", "Copies", "number"),
    CardField("face", "Stars on its face", "one", WITH_FACE),
    CardField("owner", "Belongs to", "one", ["skill"]),
    CardField("durability", "Durability", "number", _WITH_DURABILITY, "1 to 6"),
    CardField("price", "Price in experience", "number", ["advanced"]),
    *(CardField(direction, f"Arrow {direction}", "one", MAP_KINDS) for direction in STEPS),
    CardField("events", "Cards laid with it", "several", ["terrain"]),
    CardField("resources", "Resources", "several", ["terrain", "permanent"]),
    CardField("effects", "While it is in play", "lasting"),
    CardField("on_reveal", "When it is taken", "effect"),
    CardField("color", "Colour of its back", "one", _NUMBERED, rare=True),
    CardField("keywords", "Keywords", "words", hint="food, will", rare=True),
    CardField("tags", "Tags, for leaving it out", "words", rare=True),
    CardField("banners", "Banners", "pairs", [*_WITH_DURABILITY, "quest"], "eye 3", rare=True),
    CardField("companion", "Comes with the card", "one", ["bonus"], rare=True),
    CardField("flow", "The current flows", "one", ["terrain"], rare=True),
    CardField("wind", "It is left by flying", "flag", ["terrain"], rare=True),
    CardField("wears", "Using it costs durability", "flag", _WITH_DURABILITY, rare=True),
    CardField("banish", "Banished once it is resolved", "flag", ["temporary"], rare=True),
    CardField("predator", "Predator: it must be faced", "flag", rare=True),
    CardField("hunting_ground", "It is a hunting ground", "flag", rare=True),
    CardField("discards", "It shows the discard icon", "flag", ["state"], rare=True),
    CardField("stand_in", "Invented, in place of a card of the box", "flag", rare=True),
)
ACTION_FIELDS = (
    CardField("type", "Type of action", "one"),
    CardField("cost", "Cards to draw", "number", hint="3, or by players: 2, 3, 3, 4"),
    CardField("need", "Stars needed", "number"),
    CardField("success", "On a success", "effect"),
    CardField("failure", "On a failure", "effect"),
    CardField("requires", "Only if", "condition"),
    CardField("id", "Its name, if not its type", "text", rare=True),
    CardField("discounts", "Cards saved by resources", "pairs", hint="wood 1, stone 2", rare=True),
    CardField("direction", "It flies towards", "one", ["weather"], rare=True),
    CardField("section", "The barge must be", "one", rare=True),
    CardField("secret", "Players may miss it", "one", rare=True),
    CardField("locked", "Lock icon: no extra cards may be drawn", "flag", rare=True),
    CardField("mandatory", "It must be taken", "flag", rare=True),
    CardField("once", "It succeeds only once", "flag", rare=True),
    CardField("everyone", "Everyone must take part", "flag", rare=True),
    CardField("alone", "Nobody may help", "flag", rare=True),
)
# The keys that a real card inherits from the invented card that it replaces. They fix its place on the map or in the
# deck.
_PLACEMENT_KEYS = (
    "kind", "number", "color", "copies", "area", "face", "owner", "arrows", "events", "wind", "flow", "tags",
    "hunting_ground", "companion",
)  # fmt: skip
_PATH = re.compile(r'(?:^|: )(?:cards|areas|curses|rules)(?:\.(?:"[^"]*"|[\w -]+))+: ')


def options(key: str, design: CurseDesign) -> dict[str, str]:
    """Return the label of each value that a field with a drop-down list offers."""

    def numbers(*kinds: str) -> dict[str, str]:
        found = [card_id for card_id, card in design.cards.items() if card["kind"] in kinds and number_of(card)]
        return dict(sorted((number_of(design.cards[card_id]), design.label_of(card_id)) for card_id in found))

    def named(section: str) -> dict[str, str]:
        return {entry_id: entry.get("name") or entry_id for entry_id, entry in design.content[section].items()}

    if key in STEPS:
        return numbers(*MAP_KINDS)
    if key in ("events", "companion"):
        return numbers("permanent", "weather") if key == "events" else numbers("companion")
    if key in ("area", "owner"):
        return named("areas" if key == "area" else "characters")
    lists = {
        "type": sorted(design.content["action_types"]),
        "resources": design.content["resources"],
        "color": ["green", "gold", "white"],
        "flow": STEPS,
        "direction": STEPS,
        "section": ["upstream", "downstream"],
    }
    fixed = {"kind": KINDS, "face": _faces(), "secret": {"hidden": "A hidden number", "riddle": "A riddle"}}
    return fixed.get(key) or {value: value.capitalize() for value in lists[key]}


def _faces() -> dict[str, str]:
    faces = {}
    for stars, left, right, sevens in itertools.product(range(4), (0, 1), (0, 1), range(3)):
        parts = {
            counted(stars, "star"): stars,
            "left half": left,
            "right half": right,
            counted(sevens, "seven"): sevens,
        }
        label = ", ".join(words for words, shown in parts.items() if shown)
        faces["*" * stars + "L" * left + "R" * right + "7" * sevens or "-"] = label or "blank"
    return faces


def typed_card(card: Entry) -> dict[str, Any]:
    """Return the values with which to fill the card editor's form for a card, under each field's key."""
    values = defaults("Card") | card | card.get("arrows", {})
    return {field.key: _typed(field, values.get(field.key)) for field in CARD_FIELDS}


def typed_action(action_id: str, action: Entry) -> dict[str, Any]:
    """Return the values with which to fill the card editor's form for one action, under each field's key."""
    action_type = action.get("type") or _type_of(action_id)
    shown_id = "" if action_id == _id_for(action_type) else action_id
    values = defaults("Action") | action | {"type": action_type, "id": shown_id}
    return {field.key: _typed(field, values[field.key]) for field in ACTION_FIELDS}


def only_placement(card: Entry) -> Entry:
    """Return a copy of an invented card without its rules, for the user to type in those of the real card.

    The copy keeps the card's place on the map or in the deck, and the IDs and types of its actions.
    """
    actions = {name: {"type": action.get("type", "")} for name, action in card.get("actions", {}).items()}
    return {key: card[key] for key in _PLACEMENT_KEYS if key in card} | {"actions": actions}


class TypedCard(NamedTuple):
    """A card as it was read from the card editor, and the fields that could not be read."""

    card: Entry
    action_ids: list[str]  # The ID of each action, in the order of the editor.
    faults: dict[tuple[str, ...], str]  # Each error message, under the path of the faulty value in the card.


def read_card(typed: dict[str, Any], actions: list[dict[str, Any]], original: Entry) -> TypedCard:
    """Convert what is typed in the card editor into a card. Fields that this kind of card does not show are left out.

    Args:
        typed: The value of each of `CARD_FIELDS`.
        actions: For each action, the value of each of `ACTION_FIELDS`.
        original: The card as it was before, so that what the user has not touched is written as it was.
    """
    faults: dict[tuple[str, ...], str] = {}

    def read(fields: tuple[CardField, ...], values: dict[str, Any], *keys: str) -> Entry:
        entry = {}
        for field in (field for field in fields if typed["kind"] in field.kinds):
            try:
                entry[field.key] = _read(field, values[field.key])
            except sim7c.InputError as error:
                faults[*keys, field.key] = str(error)
        return entry

    card = read(CARD_FIELDS, typed)
    arrows = {direction: card.pop(direction, None) for direction in STEPS}
    card["arrows"] = {way: arrows[way] for way in {**original.get("arrows", {}), **arrows} if arrows[way]}
    card["number"], card["actions"] = card.get("number") or None, {}
    if card["number"] and card["number"].isascii() and card["number"].isdigit():
        card["number"] = card["number"].lstrip("0").zfill(3)
    if not card["name"] and (not original or original.get("name")):
        faults["name",] = "Give the card a name."
    for values in actions:
        stem = values["id"].strip() or _id_for(values["type"] or "action")
        names = itertools.chain([stem], (f"{stem}-{count}" for count in itertools.count(2)))
        action_id = next(name for name in names if name not in card["actions"])
        action = card["actions"][action_id] = read(ACTION_FIELDS, values, "actions", action_id)
        del action["id"]
        if not action["type"]:
            faults["actions", action_id, "type"] = "Choose what the character does."
        elif action["type"] == _type_of(action_id) and not original.get("actions", {}).get(action_id, {}).get("type"):
            action["type"] = ""
    return TypedCard(card, list(card["actions"]), faults)


def faults_in(message: str, card_id: str) -> dict[tuple[str, ...], str]:
    """Split a validation error into a message for each faulty field of this card, keyed by the field's path.

    A line that is not about a field of this card goes under the empty tuple.
    """
    faults: dict[tuple[str, ...], str] = {}
    own = re.compile(rf'.*(?:^|: ){re.escape(dotted("cards", card_id))}((?:\.(?:"[^"]*"|[\w -]+))*): (.*)')
    for line in message.splitlines():
        found = own.fullmatch(line)
        keys = tuple(key.strip('"') for key in re.findall(r'\.("[^"]*"|[^.]+)', found[1])) if found else ()
        faults.setdefault(keys[1:] if keys[:1] == ("arrows",) and keys[1:] else keys, cause_of(line))
    return faults


def cause_of(line: str) -> str:
    """Return one line of the engine's error as a sentence, without the file, the override and the path before it."""
    cause = _PATH.split(line)[-1]
    return cause[:1].upper() + cause[1:] + ("" if cause.endswith((".", "?", "?)")) else ".")


def _type_of(action_id: str) -> str:
    return re.sub("[-_]", " ", action_id.lower())


def _id_for(action_type: str) -> str:
    return action_type.replace(" ", "-")


def _typed(field: CardField, value: Any) -> Any:
    if field.control in ("text", "number"):
        return value_text(value)
    if field.control in ("words", "pairs"):
        return ", ".join(value if field.control == "words" else (f"{name} {count}" for name, count in value.items()))
    return list(value) if isinstance(value, list) else value or (False if field.control == "flag" else None)


def _read(field: CardField, typed: Any) -> Any:
    """Parse what is typed in one field. A number out of range is kept, so that the scenario's validation reports it."""
    if field.control in ("flag", "one"):
        return typed
    if field.control == "text":
        return (typed or "").strip()
    if field.control in ("effect", "condition", "lasting"):
        return [as_phrase(field.control, entry.strip()) for entry in typed or () if entry.strip()]
    if not isinstance(typed, str):
        return [entry.strip() for entry in typed or () if entry.strip()]
    parts = [part.strip() for part in typed.split(",") if part.strip()]
    if field.control == "words":
        return parts
    if field.control == "pairs":
        pairs = [re.fullmatch("(.+?)[ =:]+([0-9]{1,9})", part) for part in parts]
        if not all(pairs):
            raise sim7c.InputError(f"Write names and numbers, such as {field.hint}.")
        return {pair[1]: int(pair[2]) for pair in pairs if pair}
    if not all(re.fullmatch("[0-9]{1,9}", part) for part in parts):
        raise sim7c.InputError(f"“{typed[:40]}” is not a whole number.")
    return [int(part) for part in parts] if len(parts) > 1 else int(parts[0]) if parts else 0
