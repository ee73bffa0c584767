"""The effects, conditions and lasting effects that the card editor lists, and their meaning in a player's words.

The engine alone decides whether a phrase is valid. This module only suggests phrases and explains them.
"""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from sim7c.workbench.design.model import MAP_KINDS, CurseDesign, number_of

PhraseKind = Literal["effect", "condition", "lasting"]


class Form(NamedTuple):
    """The template for one effect or condition that can be written on a card, with its explanation.

    Attributes:
        pattern: The phrase. Its slots are N (a number), CARD (a card number), NAME (a word) and TYPES (action types).
        meaning: What it does, with the same slots. `(s)` becomes a plural ending unless N is 1.
        example: The phrase offered in the editor. CARD stands for a card number and CURSE for the curse's ID.
    """

    pattern: str
    meaning: str
    example: str = ""


EFFECTS = (
    Form("discard N", "lose N card(s) from the Action Deck", "discard 2"),
    Form("recover N", "shuffle N random card(s) of the discard pile back into the deck", "recover 3"),
    Form("lift NAME", "lift the curse, which wins the game", "lift CURSE"),
    Form("doom NAME", "lose the game at once", "doom CURSE"),
    Form("banish this", "banish this card from the game"),
    Form("discard this", "discard this card"),
    Form("return this", "put this card back in the box, which cures a State"),
    Form("count NAME", "add 1 to the counter “NAME”", "count clues"),
    Form("count NAME N", "add N to the counter “NAME”", "count clues 2"),
    Form("spend NAME N", "take N off the counter “NAME”", "spend clues 1"),
    Form("restore N", "choose N card(s) of the discard pile to shuffle back into the deck", "restore 2"),
    Form("fetch", "take a Skill card of your choice from the discard pile"),
    Form("fetch NAME", "take a Skill card with the keyword “NAME” from the discard pile", "fetch will"),
    Form("discard N from hand", "discard N card(s) from your hand", "discard 1 from hand"),
    Form("light fire", "light a fire on your terrain"),
    Form("lose N durability", "your items lose N durability", "lose 1 durability"),
    Form("repair N", "your items regain N durability", "repair 2"),
    Form("learn N", "see N Advanced Skill(s), and buy any with experience", "learn 3"),
    Form("give up CARD", "give up CARD"),
    Form("give up NAME", "give up a card with the keyword “NAME”", "give up food"),
    Form("give up N NAME", "give up N card(s) with the keyword “NAME”", "give up 2 food"),
    Form("return CARD", "put your CARD back in the box"),
    Form("banish CARD", "banish a CARD unseen"),
    Form("reveal N of CARD", "see N of CARD, and take one", "reveal 2 of CARD"),
    Form("take CARD banner NAME", "take CARD, or add the value of a “NAME” banner to it", "take CARD banner eye"),
    Form("take CARD banner NAME each", "take CARD, or add any “NAME” banners to it", "take CARD banner eye each"),
    Form("replace this with gold", "replace this card with the gold one of its number"),
    Form("replace this with CARD", "replace this card with CARD"),
    Form("replace terrain with CARD", "replace the terrain with CARD"),
    Form("go CARD", "go straight to CARD"),
    Form("move", "move to another terrain"),
    Form("cross", "cross to the far side of this obstacle"),
    Form("fly", "fly with the wind"),
    Form("land", "land on the terrain below"),
    Form("craft", "turn this Skill card into an item"),
    Form("eliminate", "your character's adventure ends"),
    Form("murder", "another character's adventure ends"),
    Form("take CARD", "take CARD"),
)
_JOINED_EFFECTS = (
    "discard 1 per player",
    "recover 1 per success",
    "if clues >= 3: lift CURSE",
    "else: discard 1",
    "everyone: discard 1",
    "may give up food; recover 4",
    "either discard 2 or lose 1 durability",
)
CONDITIONS = (
    Form("players >= N", "there are at least N player(s)", "players >= 2"),
    Form("successes >= N", "you drew at least N star(s)", "successes >= 4"),
    Form("deck <= N", "the deck has at most N card(s)", "deck <= 10"),
    Form("NAME >= N", "“NAME” is at least N", "clues >= 3"),
    Form("NAME <= N", "“NAME” is at most N", "clues <= 3"),
    Form("near NAME", "NAME is at hand", "near fire"),
    Form("in area NAME", "you are in the area “NAME”", "in area AREA"),
    Form("character is NAME", "your character is NAME", "character is CHARACTER"),
    Form("playing NAME", "the curse “NAME” is being played", "playing CURSE"),
    Form("holding CARD", "you hold CARD"),
    Form("holding NAME", "you hold a card with the keyword “NAME”", "holding food"),
)
_BENEFITS = (
    Form("-N cards", "draw N fewer card(s)", "move: -1 card"),
    Form("+N cards", "draw N more card(s)", "move: +1 card"),
    Form("+N successes", "gain N star(s)", "any: +1 success"),
    Form("-N successes", "lose N star(s)", "fight: -1 success"),
    Form("seven = star", "each lucky 7 is a star", "hunt: seven = star"),
    Form("+N sevens", "gain N lucky 7(s)", "hunt: +1 seven"),
    Form("curse = star", "each Curse card is a star", "pray: curse = star"),
    Form("keep curse", "you may keep a Curse card in your hand", "pray: keep curse"),
    Form("mastery N", "you have mastery N", "climb: mastery 1"),
    Form("+N recovered", "get N more card(s) back", "eat: +1 recovered"),
    Form("draw again", "you may discard what you drew and draw again", "search: draw again"),
    Form("draw N more", "you may draw N more after seeing the cards", "fight: draw 1 more"),
)
_TRAITS = (
    Form("prevent CARD", "you never take CARD"),
    Form("+N item size", "this item holds N more card(s)", "+1 item size"),
    Form("+N skill hand", "you may hold N more Skill card(s)", "+1 skill hand"),
    Form("-N skill hand", "you may hold N fewer Skill card(s)", "-1 skill hand"),
    Form("skip state discards", "taking a State costs you no cards"),
    Form("forbid TYPES", "you cannot TYPES", "forbid swim"),
    Form("supply TYPES", "TYPES is at hand", "supply fire"),
)
_JOINED_LASTING = (
    "any: +2 successes by discarding this",
    "after each move: discard 1",
    "after each failed action: discard 1",
    "if near fire: rest: -1 card",
    "in this area: move: +1 card",
)
_SLOTS = {"N": "[0-9]+", "CARD": "(?:white )?[0-9]+", "NAME": r"[^\s:;<>=]+", "TYPES": "[^:]+"}
_SLOT = re.compile(r"\b(NAME|N|CARD|TYPES)\b")
# The effects and conditions that the editor's drop-down list repeats for every card number.
_EVERY_CARD = ("take CARD", "holding CARD")


def choices(kind: PhraseKind, design: CurseDesign) -> dict[str, str]:
    """Return the phrases that the card editor's list offers, each with its meaning, which the search also matches."""
    forms, joined = {
        "effect": (EFFECTS, _JOINED_EFFECTS),
        "condition": (CONDITIONS, ("not near fire",)),
        "lasting": (_BENEFITS + _TRAITS, _JOINED_LASTING),
    }[kind]
    names = design.names_by_number()
    states = [card["number"] for card in design.cards.values() if card["kind"] == "state"]
    takeable = sorted({number_of(card) for card in design.cards.values() if card["kind"] not in MAP_KINDS} - {""})
    examples = [form.example or form.pattern for form in forms]
    fillers = {
        "CURSE": design.curse_id,
        "AREA": next(iter(design.areas), ""),
        "CHARACTER": next(iter(design.content["characters"]), ""),
    }
    phrases = []
    for example in sorted([*examples, *joined], key=_EVERY_CARD.__contains__):
        is_place = example.startswith(("go ", "replace "))
        numbers = [design.curse["start"]] if is_place else states[:1] if example.startswith("prevent") else takeable
        for number in numbers if example in _EVERY_CARD else numbers[:1]:
            known = fillers | {"CARD": number}
            if all(known.get(word, word) for word in example.split()):
                phrases.append(" ".join(known.get(word, word) for word in example.split()))
    return {phrase: meaning(kind, phrase, names) for phrase in phrases}


def meaning(kind: PhraseKind, phrase: str, names: Mapping[str, str]) -> str:
    """Explain a phrase in a sentence without a full stop. Any part that is not recognised is repeated as it is.

    `names` gives the name of each card number.
    """
    explain = {"effect": _effect, "condition": _condition, "lasting": _lasting}[kind]
    words = explain(" ".join(as_phrase(kind, phrase).split()), names)
    return words[:1].upper() + words[1:]


def as_phrase(kind: PhraseKind, typed: str) -> str:
    """Convert a plain-language explanation of an effect or condition back to the syntax of scenario files.

    This is the inverse of `meaning`. Any other text is returned as it is.
    """
    words = " ".join(typed.split()).rstrip(".")
    if kind != "lasting":
        return _unexplained(EFFECTS if kind == "effect" else CONDITIONS, words) or typed
    if not (found := re.fullmatch(r"(?:when you |in (?=any action))?([^:]+?)(?: action)?: ?([^:]+)", words, re.I)):
        return _unexplained(_TRAITS, words) or typed
    if found[1].lower().startswith(("after each", "if ", "in ")):
        return typed
    benefit = _unexplained(_BENEFITS, found[2]) or re.sub(r"(?<=[0-9] )stars?\b", "successes", found[2])
    return (
        f"{found[1]}: {benefit}" if benefit != found[2] or words.lower().startswith(("when you", "in any")) else typed
    )


def _unexplained(forms: tuple[Form, ...], words: str) -> str:
    """Convert a plain-language explanation to the syntax of scenario files, using the first template that matches.

    The result is "" if no template matches, or if the words are in that syntax already.
    """
    if any(re.fullmatch(_expression(form.pattern), words) for form in forms):
        return ""
    for form in forms:
        literal = re.escape(form.meaning).replace(r"\(s\)", "s?").replace("“", '[“"]?').replace("”", '[”"]?')
        literal = literal.replace("CARD", r"card CARD(?: \([^)]*\))?")
        expression = _SLOT.sub(lambda slot: f"(?P<{slot[0]}>{_SLOTS[slot[0]]}?)", literal)
        if (found := re.fullmatch(expression, words, re.I)) and found.groupdict().keys() >= {
            *_SLOT.findall(form.pattern)
        }:
            slots = found.groupdict()
            return "".join(slots.get(piece, piece) for piece in _SLOT.split(form.pattern))
    return ""


def _effect(text: str, names: Mapping[str, str]) -> str:
    first, _, rest = (part.strip() for part in text.partition(";"))
    if found := re.fullmatch(r"if ([^:;]+): ?(.*)", text):
        return f"if {_condition(found[1], names)}: {_effect(found[2], names)}"
    if found := re.fullmatch(r"(else:|everyone:|may\b:?) ?(.*)", text):
        lead = {"else": "otherwise", "everyone": "each of you:", "may": "if you wish:"}[found[1].rstrip(":")]
        return f"{lead} {_effect(found[2], names)}"
    if text.startswith("either "):
        return "either " + ", or ".join(_effect(option, names) for option in re.split(",? or ", text[len("either ") :]))
    if rest:
        return f"{_effect(first, names)}, then {_effect(rest, names)}"
    simple, per, unit = text.partition(" per ")
    return _filled(EFFECTS, simple, names) + (f", for each {unit}" if per else "")


def _condition(text: str, names: Mapping[str, str]) -> str:
    parts = re.split("( and | or )", text)
    parts[::2] = [
        f"it is not so that {_filled(CONDITIONS, part[4:], names)}"
        if part.startswith("not ")
        else _filled(CONDITIONS, part, names)
        for part in parts[::2]
    ]
    return "".join(parts).replace("it is not so that you hold", "you do not hold")


def _lasting(text: str, names: Mapping[str, str]) -> str:
    head, colon, rest = (part.strip() for part in text.partition(":"))
    if head == "in this area":
        return f"in all of this area, {_lasting(rest, names)}"
    if colon and head.startswith("if "):
        return f"while {_condition(head[3:], names)}: {_lasting(rest, names)}"
    if colon and head.startswith("after each "):
        return f"{head}: {_effect(rest, names)}"
    free, priced, price = text.partition(" by discarding ")
    if priced:
        return f"{_lasting(free, names)}, if you discard {'this card' if price == 'this' else price}"
    if not colon:
        return _filled(_TRAITS, text, names)
    parts = re.split("( and/or |, )", rest)
    parts[::2] = [_filled(_BENEFITS, part, names) for part in parts[::2]]
    return f"{'in any action' if head == 'any' else f'when you {head}'}: {''.join(parts)}"


def _filled(forms: tuple[Form, ...], text: str, names: Mapping[str, str]) -> str:
    """Explain an effect or condition with the first template that matches it. If none does, return the text itself."""
    for form in forms:
        if found := re.fullmatch(_expression(form.pattern), text):
            slots = found.groupdict()
            if "CARD" in slots:
                number = re.sub("[0-9]+", lambda digits: digits[0].lstrip("0").zfill(3), slots["CARD"])
                slots["CARD"] = f"card {number} ({names.get(number, 'no card has this number yet')})"
            pieces = _SLOT.split(form.meaning.replace("(s)", "" if slots.get("N") == "1" else "s"))
            pieces[1::2] = [slots[slot] for slot in pieces[1::2]]
            return "".join(pieces)
    return text


def _expression(pattern: str) -> str:
    """Return the regular expression for an effect's template. It accepts singular nouns, such as `card`, too."""
    literal = re.sub("(?<=card)s|(?<=success)es$|(?<=seven)s", r"(?:\g<0>)?", pattern.replace("+", r"\+"))
    return _SLOT.sub(lambda slot: f"(?P<{slot[0]}>{_SLOTS[slot[0]]})", literal)
