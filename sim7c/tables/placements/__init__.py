"""A position as the list of placements by which the kernel sets it up (kernel/placing.py)."""

from sim7c.content.scenario import Scenario
from sim7c.tables.layout import PLACEMENT_SLOTS, Tables
from sim7c.tables.names import Names
from sim7c.tables.placements import board, dealing, party, progress
from sim7c.tables.placements.draft import PlacementDraft


def place(scenario: Scenario, tables: Tables, names: Names) -> None:
    """Have these tables start from the scenario's position, if it has one. Raises InputError if it does not fit."""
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
    for entry in tables.schedule:  # a game from a position counts its actions from there
        entry.after = max(0, entry.after - scenario.position.actions)
