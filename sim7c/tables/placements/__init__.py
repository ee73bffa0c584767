"""Converts a saved mid-game position into placements, the instructions by which the kernel sets it up.

kernel/placing.py carries the placements out at the start of each game.
"""

from sim7c.content.scenario import Scenario
from sim7c.tables.layout import PLACEMENT_SLOTS, Tables
from sim7c.tables.names import Names
from sim7c.tables.placements import board, dealing, party, progress
from sim7c.tables.placements.draft import PlacementDraft


def place(scenario: Scenario, tables: Tables, names: Names) -> None:
    """Add to `tables` the instructions that set up the scenario's saved position, if it has one.

    Raises:
        InputError: The position does not fit the scenario's content.
    """
    if scenario.position is None:
        return
    draft = PlacementDraft(scenario, scenario.position, tables, names)
    progress.record(draft)
    party.seat_players(draft)
    board.lay_terrains(draft)
    party.equip(draft)
    progress.put_away(draft)
    board.lay_events(draft)
    dealing.deal(draft)
    if len(draft.placements) > PLACEMENT_SLOTS:
        raise draft.fault((), f"it places more than {PLACEMENT_SLOTS:,} things")
    tables.placements, tables.placement_count = draft.placements, len(draft.placements)
    tables.earlier_actions = scenario.position.actions
    # A game that starts from a saved position counts its actions from 0, so scheduled events come that much sooner.
    for entry in tables.schedule:
        entry.after = max(0, entry.after - scenario.position.actions)
