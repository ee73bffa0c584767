"""Positions and advice as sentences, with what they rest on."""

from sim7c.content.language.faces import CURSE
from sim7c.odds.advice import Advice, DrawOption
from sim7c.odds.position import Position
from sim7c.words import counted, percent


def described(position: Position, *, unseen: int = 0) -> str:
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


def assumed(position: Position) -> list[str]:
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


def _with(choice: DrawOption) -> str:
    if choice.trade:
        return f", with a group trade to a need of {choice.need}"
    return f", with the reduction of {choice.reduction}" if choice.reduction else ""
