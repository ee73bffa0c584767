"""Positions and advice as sentences, with what they rest on."""

from sim7c.content.language.faces import CURSE
from sim7c.odds.advice import Advice, Cost, DrawOption
from sim7c.odds.crafts import Craft
from sim7c.odds.hunts import HuntDraw
from sim7c.odds.position import DeckState
from sim7c.words import counted, percent


def described(position: DeckState, *, unseen: int = 0) -> str:
    """Return a heading such as `1 player, normal: deck of 45 cards (5 Curse), empty pile`, less `unseen` cards."""
    party = f"{counted(position.players, 'player')}, {position.mode.name}"
    if unseen := min(unseen, position.deck.total()):
        return (
            f"{party}: deck of {counted(position.deck.total() - unseen, 'card')}, "
            f"pile of {counted(position.pile.total() + unseen, 'card')} "
            f"({unseen} discarded unseen; {position.deck[CURSE] + position.pile[CURSE]} Curse in all)"
        )
    deck, pile = (
        f"{name} of {counted(cards.total(), 'card')} ({cards[CURSE]} Curse)" if cards else f"empty {name}"
        for name, cards in (("deck", position.deck), ("pile", position.pile))
    )
    return f"{party}: {deck}, {pile}"


def assumed(position: DeckState) -> list[str]:
    """Return the assumed values that affect draws from this position."""
    notes = []
    if position.halves_matter:
        reading = "single" if position.single else "chain"
        notes.append(f"Assumed: a card with both half-stars counts as rules.halves={reading} says.")
    if position.mode.stand_in:
        notes.append(
            f"Mode {position.mode.name} has stand-in rules, so its figures are no forecast for the boxed game."
        )
    elif left := [path for path in position.assumed if path.startswith("modes.")]:
        notes.append(f"Still assumed: {', '.join(left)}.")
    if position.mode.traitors:
        notes.append("The traitor does nothing here.")
    if position.auto_success:
        notes.append(f"House rule: a draw of {position.auto_success} or more cards succeeds.")
    return notes


def way(choice: DrawOption) -> str:
    """Return how a draw is reduced: `trade 2`, `reduction -3`, or an empty text."""
    return f"trade {choice.trade}" if choice.trade else f"reduction -{choice.reduction}" if choice.reduction else ""


def verdict(advice: Advice) -> str:
    """Return the advice in a sentence."""
    best, aim = advice.best, f"{advice.confidence * 100:g}%"
    if not best.success:
        return f"{advice.action} cannot succeed. Draw {best.draw}, the fewest allowed{_with(best)}."
    death = f", and takes a Curse card from the pile {percent(best.death)}" if best.death else ""
    chance = f"it succeeds {percent(best.success)} of the time{death}"
    if best.reaches:
        return f"{advice.action}: draw {best.draw}{_with(best)}. That is the fewest to reach {aim}: {chance}."
    return f"{advice.action}: nothing reaches {aim}. The best is to draw {best.draw}{_with(best)}: {chance}."


def unaided(advice: Advice) -> str:
    """Return a sentence on the best draw without any item or skill."""
    best = advice.best
    death = f", with a {percent(best.death)} risk of death" * bool(best.death)
    return f"Without the item, draw {best.draw}{_with(best)}: it succeeds {percent(best.success)} of the time{death}."


def hunt_verdict(cost: Cost, best: HuntDraw, *, worth_it: bool) -> str:
    """Return whether a hunt is worth it, in two sentences."""
    lead = f"{cost} is worth it: draw {best.draw}, which gains" if worth_it else f"{cost} is not worth it: "
    lead += "" if worth_it else f"the best draw, {best.draw}, loses"
    death = f", and {percent(best.death)} take a Curse card from the pile" * bool(best.death)
    return (
        f"{lead} {abs(best.net):.1f} cards on average. Of such hunts {percent(best.net_loss)} end in a net loss{death}."
    )


def craft_verdict(craft: Craft, used_on: Cost) -> str:
    """Return whether a craft pays, in a few sentences."""
    death = f" The craft has a {percent(craft.crafting.death)} risk of death." * bool(craft.crafting.death)
    if craft.cost is None:
        return "It does not pay: the craft cannot succeed."
    if craft.saving is None:
        return f"It pays: {used_on} can succeed only with the item, which takes {craft.cost:.1f} cards to craft.{death}"
    if craft.break_even is None:
        return f"It does not pay: the item saves no card on {used_on}.{death}"
    return (
        f"It {'pays' if craft.pays else 'does not pay'}: {counted(craft.uses, 'use')} on {used_on} "
        f"save{'s' * (craft.uses == 1)} {craft.uses * craft.saving:.1f} cards, and the craft takes {craft.cost:.1f}. "
        f"It gains from {counted(craft.break_even, 'use')} on.{death}"
    )


def _with(choice: DrawOption) -> str:
    if choice.trade:
        return f", with a group trade to a need of {choice.need}"
    return f", with the reduction of {choice.reduction}" if choice.reduction else ""
