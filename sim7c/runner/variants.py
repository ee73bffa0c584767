"""Variants, which are what every study plays: a version of the game, with the party's best way through the curse."""

from typing_extensions import override

from sim7c.runner.base_variants import BaseVariant
from sim7c.runner.properties import unlocked_property
from sim7c.tables.ways import Way


class Variant(BaseVariant):
    """A curse at one player count, mode and agent, with some edits. `BaseVariant` describes the attributes.

    Unless the party is given a way through the map, it takes the best one for the `baseline`.
    """

    @unlocked_property
    @override
    def played_way(self) -> Way:
        """The party's way through the map. Unless it is given, finding it may take a few seconds."""
        # The search imports the engine, which is slow, and a command that plays no game should not wait for that.
        from sim7c.runner.way_choice import choice_for

        if self.way:
            return self.way
        held = choice_for(self.way_holder).way
        return held if held.is_possible_in(self.scenario) else choice_for(self.edited_cell).way
