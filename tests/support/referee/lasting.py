"""Which lasting effects bear on a character: those of cards held, of the terrain, and of its area."""

from tests.support.referee import board


def in_force(table, seats, site, active=None):
    """(seat, card, phrase, effect) for these characters on this terrain. Shared cards count as the active one's."""
    found = [(seat, [seat], piece) for seat in seats for piece in seat.working()]
    found += [(active, seats, piece) for piece in board.shared_cards(table, site)]
    return [
        (seat, piece, phrase, effect)
        for seat, actors, piece in found
        for phrase, effect in piece.design.effects
        if board.in_range(table, piece, effect, site)
        and (not effect.condition or board.holds(table, effect.condition, seats, site, actors))
    ]


def concerns(types, deed):
    return deed.type in types or "any" in types


def allowed(table, deed, seats, site):
    """Those of these characters whom no effect forbids the action."""
    return [
        seat
        for seat in seats
        if not any(concerns(effect.forbids, deed) for *_, effect in in_force(table, [seat], site))
    ]


def triggered(table, *, succeeded):
    """The effects that follow the action under way, in the order of the content, each with its card's zone."""
    scene, outcomes = table.scene, ("", "successful" if succeeded else "failed")
    due = [
        (seat, piece, phrase, effect, piece.zone)
        for seat, piece, phrase, effect in in_force(table, scene.party, scene.site, scene.active)
        if concerns(effect.after, scene.deed) and effect.outcome in outcomes
    ]
    return sorted(due, key=lambda entry: entry[1].uid)
