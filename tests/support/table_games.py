"""Turns a game that the kernel played into the moves that its players could have recorded at a real table."""

from itertools import groupby

from tests.support.enumeration import successes

ACTION_CARDS = ("skill", "advanced", "curse")
ZONES = {"deck": "deck", "pile": "pile", "revealed": "pile", "hand": "held", "item": "held", "shown": "held"}
VERBS = {
    ("deck", "pile"): ["draw"],
    ("deck", "held"): ["draw", "keep"],
    ("pile", "held"): ["keep"],
    ("held", "pile"): ["discard"],
    ("held", "deck"): ["discard", "return"],
    ("pile", "deck"): ["return"],
    ("pile", "box"): ["remove"],
    ("held", "box"): ["discard", "remove"],
    ("box", "deck"): ["add"],
}


def recorded(events):
    """Return the game's moves as texts. Before the cards of each action stands its `draw` event, as a dictionary.

    That event gains `successes`, the number that its cards' faces show, or None if it drew a fatal Curse card.
    """
    zones, entries, started, hand = {}, [], False, None
    for event in events:
        started = started or event["event"] == "begin"
        if event["event"] == "draw":
            hand, action = [], {**event, "successes": 0}
            entries.append(action)
        elif event["event"] != "card":
            hand = None
        elif event["kind"] in ACTION_CARDS and event.get("face"):
            before, after, face = zones.get(event["uid"], "box"), event["to"], event["face"]
            if (before, after) == ("box", "shown") or after not in ZONES:
                after = "box"
            zones[event["uid"]] = after
            if not started:
                continue
            if after == "revealed" and hand is not None and action["successes"] is not None:
                hand.append(face)
                action["successes"] = None if (before, face) == ("pile", "curse") else successes(hand, 0, "chain")
            source, target = ZONES.get(before, "box"), ZONES.get(after, "box")
            if (before, after) == ("pile", "deck"):
                entries.append("recover")
            elif (before, after) == ("pile", "revealed"):
                entries.append(f"draw {face}")
            elif source != target:
                entries += [f"{verb} {face}" for verb in VERBS[source, target]]
    moves = []
    for is_recovery, run in groupby(entries, lambda entry: entry == "recover"):
        alike = list(run)
        moves += [f"recover {len(alike)}"] if is_recovery else alike
    return moves
