"""Describing a position, its assumptions and the advice on it in plain sentences."""

from sim7c.content.language.faces import CURSE
from sim7c.odds.advice import Advice, Cost, DrawOption
from sim7c.odds.crafts import Craft
from sim7c.odds.hunts import HuntDraw, WalkAndHunt
from sim7c.odds.position import DeckState
from sim7c.words import counted, percent

SAMPLED = "Sampled from the decks that are still possible, to within half a percentage point."
FULL_HANDS = (
    "Assumed: hands and items are full, with {} cards, so the risk is at its highest. Count them for the true risk."
)


def position_text(position: DeckState, *, unseen: int = 0) -> str:
    """Return a heading such as `1 player, normal: deck of 45 cards (5 Curse), empty pile`.

    `unseen` is a number of cards that are discarded from the deck first, without anyone seeing which.
    """
    party = f"{counted(position.players, 'player')}, {position.mode.name}"
    decks, known = position.decks, position.certain
    unseen = min(unseen, decks.deck_size)
    if unseen or not known:
        size = decks.pile_size + unseen - (0 if position.assumes_full_hands else position.held_unseen)
        return (
            f"{party}: deck of {counted(decks.deck_size - unseen, 'card')}, "
            f"{'pile and hands' if position.assumes_full_hands else 'pile'} of {counted(size, 'card')} "
            f"({f'{unseen} discarded unseen' if known else 'some moved unseen'}; {decks.cards[CURSE]} Curse in all)"
        )
    deck, pile = (
        f"{name} of {counted(cards.total(), 'card')} ({cards[CURSE]} Curse)" if cards else f"empty {name}"
        for name, cards in (("deck", known.deck), ("pile", known.pile))
    )
    return f"{party}: {deck}, {pile}"


def danger(position: DeckState) -> str:
    """Return what a Curse card from the discard pile would mean here: `death`, or `spending card 777` in easy mode."""
    if not (position.revivals_left or position.mode.endless):
        return "death"
    return "spending card 777" if "easy" in position.mode.name.split("+") else "spending a revival"


def assumptions(position: DeckState) -> list[str]:
    """Return a sentence for each assumed value or house rule that affects draws from this position."""
    notes = []
    if position.halves_matter:
        reading, halves = ("single", "only one half") if position.single else ("chain", "both halves")
        notes.append(
            f"Assumed: a card with two half-stars can pair {halves} with other cards (rules.halves={reading})."
        )
    if position.mode.stand_in:
        notes.append(
            f"Mode {position.mode.name} has stand-in rules, so its figures are no forecast for the boxed game."
        )
    elif assumed := [path for path in position.assumed if path.startswith("modes.")]:
        notes.append(f"Still assumed: {', '.join(assumed)}.")
    if position.knowledge.cursed:
        notes.append('The moves drew a Curse card from the pile, which ends the game unless "revive" follows.')
    if position.mode.traitors:
        notes.append("The traitor does nothing here.")
    if position.auto_success:
        notes.append(f"House rule: a draw of {position.auto_success} or more cards succeeds.")
    return notes


def way_to_draw(choice: DrawOption) -> str:
    """Return a label for how a draw is made smaller, such as `trade 2` or `reduction -3`, or `plain` if it is not."""
    if choice.trade:
        return f"trade {choice.trade}"
    return f"reduction -{choice.reduction}" if choice.reduction else "plain"


def draw_verdict(advice: Advice, danger: str) -> str:
    """Return how many cards to draw, with the chance of success and the risk of `danger`, such as `death`."""
    best, safest, aim = advice.best, advice.safest, f"{advice.confidence * 100:g}%"
    draw, chances = f"{best.draw}{_how_reduced(best)}", _chances(best, danger)
    warning = _warning(best, safest, danger)
    if any(option.success > best.success and option.death > best.death for option in advice.draws) and not best.reaches:
        return f"{advice.action}: draw {draw}: {chances}. A better chance is not worth its risk.{warning}"
    if not best.success:
        return f"{advice.action} cannot succeed. Draw {draw}, the fewest allowed, with {_risk(best.death, danger)}."
    if best.reaches:
        return f"{advice.action}: draw {draw}. That is the fewest to reach {aim}: {chances}.{warning}"
    return f"{advice.action}: nothing reaches {aim}. The best is to draw {draw}: {chances}.{warning}"


def unaided_verdict(advice: Advice, danger: str) -> str:
    """Return a sentence on the best draw without any item or skill."""
    return f"Without the item, draw {advice.best.draw}{_how_reduced(advice.best)}: {_chances(advice.best, danger)}."


def hunt_verdict(cost: Cost, best: HuntDraw, safest: HuntDraw, danger: str, *, worth_it: bool) -> str:
    """Return whether a hunt is worth it, with its risk of `danger`, such as `death`."""
    refusal = "is not worth its risk" if best.net > 0 and best.death else "is not worth it"
    lead = f"is worth it: draw {best.draw}, which" if worth_it else f"{refusal}: the best draw, {best.draw},"
    gain = f"{'gains' if best.net > 0 else 'loses'} {abs(best.net):.1f} cards on average"
    losses = f"Of such hunts {percent(best.net_loss)} end in a net loss."
    return f"{cost} {lead} {gain}, with {_risk(best.death, danger)}. {losses}{_warning(best, safest, danger)}"


def journey_answer(journey: WalkAndHunt) -> str:
    """Return a word or two that answer whether the party can reach food."""
    if journey.fed >= 0.75 and journey.death <= 0.05:
        return "Yes"
    if journey.fed >= 0.5:
        return "Probably"
    return "Unlikely" if journey.fed else "No"


def journey_verdict(journey: WalkAndHunt, best: HuntDraw, danger: str) -> str:
    """Return whether the party can walk to a hunting ground and win food there with the draw `best`."""
    return (
        f"{journey_answer(journey)}: you get the food {percent(journey.fed)} of the time, with "
        f"{_risk(journey.death, danger)} in all. You arrive {percent(journey.arrive)} of the time, with "
        f"{counted(journey.cards_left, 'card')} in the deck, and draw {best.draw} for the hunt."
    )


def craft_verdict(craft: Craft, used_on: Cost, danger: str) -> str:
    """Return whether a craft pays, with its risk of `danger`, such as `death`."""
    price = f", which counts as {craft.risk:.1f} more cards" if craft.risk else ""
    warning = _warning(craft.crafting, craft.safest_crafting, danger)
    risk = f"The craft has {_risk(craft.crafting.death, danger)}{price}.{warning}"
    lead = "It pays" if craft.pays else "It does not pay"
    if craft.cost is None:
        return f"{lead}: the craft cannot succeed, or only at too great a risk. {risk}"
    if craft.saving is None:
        return f"{lead}: {used_on} can succeed only with the item, which takes {craft.cost:.1f} cards to craft. {risk}"
    if craft.break_even is None:
        return f"{lead}: the item saves no card on {used_on}. {risk}"
    return (
        f"{lead}: {counted(craft.uses, 'use')} on {used_on} "
        f"{'saves' if craft.uses == 1 else 'save'} {craft.uses * craft.saving:.1f} cards, "
        f"and the craft takes {craft.cost:.1f}. It gains from {counted(craft.break_even, 'use')} on. {risk}"
    )


def _risk(chance: float, danger: str) -> str:
    article = "an" if percent(chance).startswith(("8", "11.", "18.")) else "a"
    return f"{article} {percent(chance)} risk of {danger}" if chance else "no risk of death"


def _chances(choice: DrawOption | HuntDraw, danger: str) -> str:
    return f"it succeeds {percent(choice.success)} of the time, with {_risk(choice.death, danger)}"


def _warning(best: DrawOption | HuntDraw, safest: DrawOption | HuntDraw, danger: str) -> str:
    """Return text that recommends the safest draw, or "" if the advised draw (`best`) has no risk of death.

    The text starts with a space, so that it can be appended to a sentence.
    """
    if not best.death:
        return ""
    if best.death == safest.death:
        return " Every draw is dangerous, and this one is the safest."
    lead = " Every draw is dangerous." if safest.death else ""
    how = _how_reduced(safest) if isinstance(safest, DrawOption) else ""
    return f"{lead} The safest is to draw {safest.draw}{how}: {_chances(safest, danger)}."


def _how_reduced(choice: DrawOption) -> str:
    if choice.trade:
        return f", with a group trade to a need of {choice.need}"
    return f", with the reduction of {choice.reduction}" if choice.reduction else ""
