"""The table of all simple effects, which the parser, the checks, the agents, transcripts and docs/effects.md use.

To add an effect, give it a row here, an opcode in tables/codes.py and a branch in kernel/effects.py.
"""

from enum import Flag, auto
from typing import NamedTuple


class Trait(Flag):
    """Properties of an effect, for code that must reason about effects without running them."""

    TAKES = auto()  # The effect takes a card by its number.
    REPLACES = auto()  # The effect replaces a card on the board with the card whose number it names.
    REMOVES_THIS = auto()  # The card that has the effect leaves play.
    BANISHES_THIS = auto()  # The card that has the effect is banished, so it never returns.
    TRAVELS = auto()  # The characters involved move to another terrain.
    RECOVERS = auto()  # Cards return from the discard pile to the deck.
    PRICE = auto()  # The effect is a payment that the party may be unable to make.
    RUNS_OUT = auto()  # The effect can happen only a limited number of times.
    PROGRESS = auto()  # The effect can bring the party closer to completing a curse.
    HELPS = auto()  # The effect benefits the party by itself.
    SETTLES_CURSE = auto()  # The effect lifts the curse that it names, or makes it impossible to lift.
    COUNTS = auto()  # The effect changes the counter that it names.
    SCALES = auto()  # A suffix such as `per player` multiplies the effect's amount.
    REPEATS = auto()  # A suffix such as `per player` repeats the effect.
    SOLVABLE = auto()  # The exact solver supports the effect.
    ANNOUNCED = auto()  # Transcripts describe the effect in words, because no card movement would show it.
    BRINGS = TAKES | REPLACES


class VerbSpec(NamedTuple):
    """The definition of one simple effect, such as `recover N`.

    In `phrases` and `wording`, N stands for an amount, CARD for a card number and NAME for a word.
    """

    phrases: tuple[str, ...]
    opcode: str  # The name of a member of `tables.codes.Verb`.
    traits: Trait
    # What one unit of the amount is worth to an agent, in cards. This excludes the value of any card that the effect
    # takes.
    value: float
    wording: str  # How transcripts and decisions describe the effect.
    meaning: str  # The explanation in docs/effects.md.
    most: int = 1  # A simulated player gives no extra value to an amount that is larger than this.
    kinds: tuple[str, ...] = ()  # The kinds of card that may have the effect. Empty means every kind.
    # The name of a member of `tables.codes.TargetKind`, if the player must choose a target for the action.
    target_kind: str = ""


_ON_THE_BOARD = ("terrain", "obstacle", "permanent")
_TAKING = Trait.TAKES | Trait.PROGRESS | Trait.REPEATS
_BANISHING = Trait.REMOVES_THIS | Trait.BANISHES_THIS | Trait.PROGRESS
_COUNTING = Trait.COUNTS | Trait.SCALES | Trait.SOLVABLE
_RECOVERING = Trait.RECOVERS | Trait.HELPS | Trait.SCALES
_TRAVELLING = Trait.TRAVELS | Trait.HELPS
_PAYING = Trait.PRICE | Trait.RUNS_OUT
_SETTLING = Trait.SETTLES_CURSE | Trait.RUNS_OUT | Trait.SOLVABLE | Trait.ANNOUNCED

VERBS = {
    "count": VerbSpec(
        ("count NAME", "count NAME N"), "COUNT", _COUNTING | Trait.PROGRESS | Trait.HELPS, 0,
        "raise NAME by N",
        "Raise a counter. Counters belong to the party and start at 0.",
    ),
    "spend": VerbSpec(
        ("spend NAME N",), "COUNT", _COUNTING | _PAYING, 0,
        "lower NAME by N",
        "Lower a counter, to no less than 0.",
    ),
    "lift": VerbSpec(
        ("lift NAME",), "LIFT", _SETTLING | Trait.PROGRESS | Trait.HELPS, 0,
        "the curse NAME is lifted",
        "Lift that curse (E1).",
    ),
    "doom": VerbSpec(
        ("doom NAME",), "DOOM", _SETTLING, -150,
        "the curse NAME cannot be lifted",
        "Lose, because that curse can no longer be lifted (E1).",
    ),
    "recover": VerbSpec(
        ("recover N",), "RECOVER", _RECOVERING | Trait.SOLVABLE, 1,
        "recover N",
        "Shuffle N random cards of the pile into the deck (D4).",
        most=60,
    ),
    "restore": VerbSpec(
        ("restore N",), "RESTORE", _RECOVERING, 1,
        "recover N by choice",
        "Shuffle N chosen cards of the pile into the deck (D4).",
        most=60,
    ),
    "fetch": VerbSpec(
        ("fetch", "fetch NAME"), "FETCH", Trait.HELPS | Trait.REPEATS, 3,
        "fetch a NAME card",
        "Take a chosen Skill card from the pile into the hand. NAME is a keyword that it must have.",
    ),
    "discard": VerbSpec(
        ("discard N",), "DISCARD", Trait.SCALES | Trait.SOLVABLE, -1,
        "discard N from the deck",
        "Make N forced discards (D3). A revival during them cancels the effects that follow, so write any reward "
        "first.",
        most=100,
    ),
    "discard from hand": VerbSpec(
        ("discard N from hand",), "DISCARD_FROM_HAND", _PAYING | Trait.SCALES | Trait.ANNOUNCED, -1,
        "discard N from the hand",
        "The character discards N Skill or Bonus cards of their choice, or all that they have.",
        most=5,
    ),
    "take": VerbSpec(
        ("take CARD",), "TAKE", _TAKING, 0,
        "take CARD",
        "Take a card of that number (C1). This is how a State is gained.",
    ),
    "banner": VerbSpec(
        ("take CARD banner NAME",), "BANNER", _TAKING, 0,
        "take CARD, or follow the banner NAME",
        "The party may raise the number by the value on one card with that banner (C3).",
    ),
    "banner each": VerbSpec(
        ("take CARD banner NAME each",), "BANNER_EACH", _TAKING, 0,
        "take CARD, or add up banners NAME",
        "The values of any number of cards with that banner may be added together, up to 999 in all (C3).",
    ),
    "reveal": VerbSpec(
        ("reveal N of CARD",), "REVEAL", _TAKING, 0,
        "reveal N of CARD",
        "Show N cards of that number, take one and discard the rest. This is how prey is met.",
    ),
    "discard this": VerbSpec(
        ("discard this",), "DISCARD_THIS", Trait.REMOVES_THIS, 0,
        "discard this card",
        "Discard the card (C5). The rest of its item stays as it is. A terrain is never removed this way.",
    ),
    "banish this": VerbSpec(
        ("banish this",), "BANISH_THIS", _BANISHING, 0,
        "banish this card",
        "Banish the card (C5).",
    ),
    "return this": VerbSpec(
        ("return this",), "RETURN_THIS", Trait.REMOVES_THIS, 0,
        "return this card",
        "Return the card to its own deck (C5). This is how a State is cured.",
    ),
    "banish": VerbSpec(
        ("banish CARD",), "BANISH", Trait.RUNS_OUT | Trait.REPEATS, 0,
        "banish a card CARD",
        "Banish a green card of that number, unseen.",
    ),
    "return": VerbSpec(
        ("return CARD",), "RETURN", _PAYING | Trait.REPEATS, 0,
        "return CARD",
        "Return one card of that number that an involved character or the satchel holds.",
    ),
    "give up": VerbSpec(
        ("give up CARD",), "GIVE_UP", _PAYING | Trait.REPEATS, -1,
        "give up CARD",
        "Discard one card of that number that an involved character or the satchel holds.",
    ),
    "give up keyword": VerbSpec(
        ("give up NAME", "give up N NAME"), "GIVE_UP_KEYWORD", _PAYING | Trait.SCALES | Trait.ANNOUNCED, -1,
        "give up N NAME",
        "Discard chosen cards with the keyword NAME from the hands and inventories of those involved, or from the "
        "satchel (I3).",
        most=5,
    ),
    "gild": VerbSpec(
        ("replace this with gold",), "GILD", _BANISHING, 0,
        "replace this card with the gold one",
        "Banish the card, and put the gold one of its number in its place (C5).",
        kinds=_ON_THE_BOARD,
    ),
    "replace": VerbSpec(
        ("replace this with CARD",), "REPLACE", _BANISHING | Trait.REPLACES, 0,
        "replace this card with CARD",
        "Put a card of that number in its place. A permanent event is banished, and a terrain or obstacle discarded.",
        kinds=_ON_THE_BOARD,
    ),
    "replace terrain": VerbSpec(
        ("replace terrain with CARD",), "REPLACE_TERRAIN", Trait.REPLACES | Trait.PROGRESS | Trait.RUNS_OUT, 0,
        "replace the terrain with CARD",
        "Replace the terrain that this event is attached to, or else the character's. Its arrows, events and figures "
        "stay.",
        kinds=("permanent", "temporary"),
    ),
    "craft": VerbSpec(
        ("craft",), "CRAFT", Trait.HELPS | Trait.RUNS_OUT, 0,
        "craft this card",
        "Turn this Skill card into an item (I1).",
        kinds=("skill", "advanced"),
    ),
    "light fire": VerbSpec(
        ("light fire",), "LIGHT_FIRE", Trait.HELPS, 0,
        "light a fire",
        "Put the character's fire figure on their terrain.",
    ),
    "wear": VerbSpec(
        ("lose N durability",), "WEAR", _PAYING | Trait.SCALES, -0.8,
        "lose N durability",
        "Those involved spread the loss over their items (I6).",
        most=10,
    ),
    "repair": VerbSpec(
        ("repair N",), "REPAIR", Trait.HELPS | Trait.SCALES | Trait.ANNOUNCED, 0.8,
        "items regain N durability",
        "Those involved spread N durability over their items, up to 6 on each die.",
        most=10,
    ),
    "learn": VerbSpec(
        ("learn N",), "LEARN", Trait.HELPS, 3,
        "see N Advanced Skills",
        "Show N Advanced Skills, and buy any of them with experience cards (C9).",
    ),
    "move": VerbSpec(
        ("move",), "MOVE", _TRAVELLING, 0,
        "move",
        "Move to the terrain chosen with the action (B2).",
        kinds=("terrain",), target_kind="CHAIN",
    ),
    "fly": VerbSpec(
        ("fly",), "MOVE", _TRAVELLING, 0,
        "fly",
        "Fly to the terrain chosen with the action (V1).",
        kinds=("weather",), target_kind="FLIGHT",
    ),
    "cross": VerbSpec(
        ("cross",), "CROSS", _TRAVELLING | Trait.PROGRESS, 0,
        "cross",
        "Move to the far side of this obstacle (B2).",
        kinds=("obstacle",),
    ),
    "go": VerbSpec(
        ("go CARD",), "GO", _TRAVELLING | Trait.PROGRESS, 0,
        "go to CARD",
        "Lay that terrain if it is not on the board, and put those involved on it.",
    ),
    "land": VerbSpec(
        ("land",), "LAND", _TRAVELLING | Trait.PROGRESS, 0,
        "land",
        "Go from a white terrain to the green one with the same number.",
    ),
    "eliminate": VerbSpec(
        ("eliminate",), "ELIMINATE", Trait.RUNS_OUT, -25,
        "the character is eliminated",
        "End the character's adventure (E2).",
    ),
    "murder": VerbSpec(
        ("murder",), "MURDER", Trait.RUNS_OUT, 0,
        "murder",
        "End the adventure of the character chosen with the action (E2).",
        target_kind="CHARACTER",
    ),
}  # fmt: skip
"""The definition of every simple effect, keyed by its internal name, which the code calls its verb."""

FORMS = {phrase: verb for verb, spec in VERBS.items() for phrase in spec.phrases}
"""Maps each phrase pattern, such as `recover N`, to its key in `VERBS`."""


def verbs_with(traits: Trait) -> frozenset[str]:
    """Return the verbs that have any of these traits."""
    return frozenset(verb for verb, spec in VERBS.items() if spec.traits & traits)


def words_before_amount(*, harmful: bool = False) -> list[str]:
    """Return the words that an amount follows in effect phrases, such as `recover` in `recover N`.

    If `harmful` is true, only the words of effects that cost the party something are returned.
    """
    phrases = [phrase.split() for phrase, verb in FORMS.items() if not harmful or VERBS[verb].value < 0]
    return list(dict.fromkeys(words[0] for words in phrases if words[1:2] == ["N"]))


def worded(verb: str, amount: int = 1, name: str = "", number: str = "") -> str:
    """Describe an effect in words for a transcript, such as `discard 2 from the deck`."""
    slots = {"N": str(amount), "NAME": name, "CARD": number, "CARD,": f"{number},"}
    return " ".join(filter(None, (slots.get(word, word) for word in VERBS[verb].wording.split())))
