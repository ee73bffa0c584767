"""Describing a position, its assumptions and the advice on it in plain sentences."""

from sim7c.content.language.faces import CURSE
from sim7c.odds.advice import Advice, Cost, DrawOption
from sim7c.odds.crafts import Craft
from sim7c.odds.hunts import HuntDraw
from sim7c.odds.position import DeckState
from sim7c.words import counted, percent


def position_text(position: DeckState, *, unseen: int = 0) -> str:
    """Return a heading such as `1 player, normal: deck of 45 cards (5 Curse), empty pile`.

    `unseen` is a number of cards that are discarded from the deck first, without anyone seeing which.
    """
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


def assumptions(position: DeckState) -> list[str]:
    """Return a sentence for each assumed value or house rule that affects draws from this position."""
    notes = []
    if position.halves_matter:
        reading = "single" if position.single else "chain"
        notes.append(f"Assumed: a card with both half-stars counts as rules.halves={reading} says.")
    if position.mode.stand_in:
        notes.append(
            f"Mode {position.mode.name} has stand-in rules, so its figures are no forecast for the boxed game."
        )
    elif assumed := [path for path in position.assumed if path.startswith("modes.")]:
        notes.append(f"Still assumed: {', '.join(assumed)}.")
    if position.mode.traitors:
        notes.append("The traitor does nothing here.")
    if position.auto_success:
        notes.append(f"House rule: a draw of {position.auto_success} or more cards succeeds.")
    return notes


def way_to_draw(choice: DrawOption) -> str:
    """Return how a draw is made smaller, as `trade 2` or `reduction -3`. An ordinary draw is `plain`."""
    if choice.trade:
        return f"trade {choice.trade}"
    return f"reduction -{choice.reduction}" if choice.reduction else "plain"


def draw_verdict(advice: Advice) -> str:
    """Return a sentence that says how many cards to draw, and with what chance of success."""
    best, aim = advice.best, f"{advice.confidence * 100:g}%"
    if not best.success:
        return f"{advice.action} cannot succeed. Draw {best.draw}, the fewest allowed{_how_reduced(best)}."
    death = f", and takes a Curse card from the pile {percent(best.death)}" if best.death else ""
    chance = f"it succeeds {percent(best.success)} of the time{death}"
    if best.reaches:
        return f"{advice.action}: draw {best.draw}{_how_reduced(best)}. That is the fewest to reach {aim}: {chance}."
    return f"{advice.action}: nothing reaches {aim}. The best is to draw {best.draw}{_how_reduced(best)}: {chance}."


def unaided_verdict(advice: Advice) -> str:
    """Return a sentence on the best draw without any item or skill."""
    best = advice.best
    death = f", with a {percent(best.death)} risk of death" if best.death else ""
    return f"Without the item, draw {best.draw}{_how_reduced(best)}: it succeeds {percent(best.success)} of the time{death}."


def hunt_verdict(cost: Cost, best: HuntDraw, *, worth_it: bool) -> str:
    """Return whether a hunt is worth it, in two sentences."""
    advice = f"is worth it: draw {best.draw}, which gains"
    lead = advice if worth_it else f"is not worth it: the best draw, {best.draw}, loses"
    death = f", and {percent(best.death)} take a Curse card from the pile" if best.death else ""
    losses = f"Of such hunts {percent(best.net_loss)} end in a net loss{death}."
    return f"{cost} {lead} {abs(best.net):.1f} cards on average. {losses}"


def craft_verdict(craft: Craft, used_on: Cost) -> str:
    """Return whether a craft pays, in a few sentences."""
    death = f" The craft has a {percent(craft.crafting.death)} risk of death." if craft.crafting.death else ""
    if craft.cost is None:
        return "It does not pay: the craft cannot succeed."
    if craft.saving is None:
        return f"It pays: {used_on} can succeed only with the item, which takes {craft.cost:.1f} cards to craft.{death}"
    if craft.break_even is None:
        return f"It does not pay: the item saves no card on {used_on}.{death}"
    return (
        f"It {'pays' if craft.pays else 'does not pay'}: {counted(craft.uses, 'use')} on {used_on} "
        f"{'saves' if craft.uses == 1 else 'save'} {craft.uses * craft.saving:.1f} cards, "
        f"and the craft takes {craft.cost:.1f}. It gains from {counted(craft.break_even, 'use')} on.{death}"
    )


def _how_reduced(choice: DrawOption) -> str:
    if choice.trade:
        return f", with a group trade to a need of {choice.need}"
    return f", with the reduction of {choice.reduction}" if choice.reduction else ""
