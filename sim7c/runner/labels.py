"""The names of the terrains and actions that the engine's rows and statistics refer to by index."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sim7c import limits

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

_NO_ACTION = "outside actions"


@dataclass(frozen=True)
class Labels:
    """The names of the terrains, actions and counters that a run's statistics refer to by index.

    Index 0 stands for no terrain, or for no action.

    Attributes:
        sites: The card number of each terrain and obstacle.
        site_names: The name of each terrain and obstacle.
        actions: The path of each action.
        action_names: Each action's name for people, such as `Cliff: climb`.
        action_types: Each action's type.
        goals: The index of the action of each goal, in the order of play. Older saved results have none.
        counters: The names of the counters whose final values the engine's rows have.
        clocks: The names of the counters that do harm from some value on, in the order of the statistics.
        deadlines: For each of those that can lose the game, the value at which it does.
    """

    sites: list[str]
    site_names: list[str]
    actions: list[str]
    action_names: list[str]
    action_types: list[str]
    goals: list[int] = field(default_factory=list)
    counters: list[str] = field(default_factory=list)
    clocks: list[str] = field(default_factory=list)
    deadlines: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, cell: "Cell") -> "Labels":
        """Read the names of the terrains, actions and counters from a game that has been built for the engine."""
        sites, actions, designs = cell.names.sites[1:], cell.names.actions[1:], cell.names.designs
        areas = {f"areas.{key}.explore": area.name for key, area in cell.scenario.content.areas.items()}
        action_names = [
            f"{designs[action.design].name or areas.get(action.path) or action.id.partition('.')[0]}: "
            f"{action.id.rpartition('.')[2].replace('-', ' ')}"
            for action in actions
        ]
        return cls(
            sites=["", *(site.number for site in sites)],
            site_names=["no terrain", *(site.name for site in sites)],
            actions=["", *(action.path for action in actions)],
            action_names=[_NO_ACTION, *action_names],
            action_types=[_NO_ACTION, *(action.type for action in actions)],
            goals=[action for route in cell.built.routes for action in route],
            counters=cell.names.counters[: limits.SAVED_COUNTERS],
            clocks=cell.clock_names,
            deadlines={name: clock.limit for name, clock in cell.clocks.items() if clock.fatal},
        )
