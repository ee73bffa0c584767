"""A scenario with a tab's unsaved edits made, and what the views need to know about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import sim7c
from sim7c.workbench.design.drafting import edits_after, toml_text
from sim7c.workbench.design.lacks import Lack, is_unfinished, lacks
from sim7c.workbench.design.layout import arrange
from sim7c.workbench.design.model import CurseDesign, Point, free_id
from sim7c.workbench.design.pieces import starting_entry
from sim7c.workbench.state import DraftEdits, overrides_of

LIST_TOPICS = "modes,goals,map,cards,actions"

Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class EditedScenario:
    """A scenario with unsaved edits. Each property is worked out when it is first used.

    Attributes:
        in_files: The result of checking the scenario as its files have it, which includes that scenario.
        edits: The edits.
        scenario: The scenario with the edits made.
        known_unfinished: The value of `unfinished`, if it is known without a check.
    """

    in_files: sim7c.CheckResult
    edits: DraftEdits
    scenario: sim7c.Scenario
    known_unfinished: bool | None = None

    @classmethod
    def of(cls, in_files: sim7c.CheckResult, edits: DraftEdits) -> "EditedScenario":
        """Make the edits to a checked scenario. Raises InputError if they do not give a valid one."""
        return cls(in_files, edits, in_files.scenario.changed(overrides_of(edits)))

    def with_other_edits(self, edits: DraftEdits) -> "EditedScenario":
        """Return the files' scenario with these edits instead of the present ones, or raise InputError.

        If only costs and needed successes differ, this saves the slow check of whether the curse can be won.
        """
        other = self.of(self.in_files, edits)
        return replace(other, known_unfinished=self.unfinished) if other.differs_only_in_amounts(self.edits) else other

    def redesigned(
        self, change: Callable[[CurseDesign], Outcome], last_seen: Mapping[str, Point]
    ) -> tuple["EditedScenario", dict[str, Point], Outcome]:
        """Make a further change with one of the editors' functions. Raises InputError if it is not valid.

        Args:
            change: A function that alters the design that it is given.
            last_seen: The squares on which the map's cards were last shown.

        Returns:
            The changed scenario, the new squares of the map's cards, and whatever `change` returned.
        """
        design = CurseDesign.of(self.scenario)
        design.places = arrange(self.sites, last_seen)
        outcome = change(design)
        edits = edits_after(self.edits, CurseDesign.of(self.in_files.scenario), self.design, design)
        return self.of(self.in_files, edits), design.places, outcome

    def differs_only_in_amounts(self, edits: DraftEdits = ()) -> bool:
        """Return whether this scenario's edits differ from `edits` only in actions' costs and needed successes."""
        return all(edit.is_amount for edit in {*self.edits} ^ {*edits})

    @cached_property
    def catalogue(self) -> sim7c.Catalogue:
        """The result of `sim7c.catalogue` for the topics modes, goals, map, cards and actions."""
        return sim7c.catalogue(self.scenario, topics=LIST_TOPICS)

    @property
    def lists(self) -> dict[str, list[dict[str, Any]]]:
        """The tables from `sim7c.catalogue`, by topic: modes, goals, map, cards and actions."""
        return self.catalogue.rows

    @cached_property
    def sites(self) -> list[dict[str, Any]]:
        """The table from `sim7c.catalogue` that lists the map's terrains and obstacles."""
        return sim7c.catalogue(self.scenario, topics="map").rows["map"]

    @cached_property
    def design(self) -> CurseDesign:
        """The content as plain dictionaries. It is shared, so do not change it."""
        return CurseDesign.of(self.scenario)

    @cached_property
    def check(self) -> sim7c.CheckResult:
        """The result of `sim7c.check`. Raises InputError if the scenario is too large for the engine."""
        return sim7c.check(self.scenario) if self.edits else self.in_files

    @property
    def unfinished(self) -> bool:
        """Whether no game can be won yet, because a goal is missing or out of reach."""
        if self.known_unfinished is not None:
            return self.known_unfinished
        return is_unfinished(self.in_files if self.differs_only_in_amounts() else self.check)

    @cached_property
    def own_cards(self) -> set[str]:
        """The IDs of the cards that are not built in: those of the user's files, and the unsaved ones."""
        return own_cards_of(self.scenario)

    @cached_property
    def lacks(self) -> list[Lack]:
        """What the curse still lacks, and the likely mistakes in it."""
        return lacks(replace(self.design, places=arrange(self.sites, {})), self.check, self.own_cards)

    @cached_property
    def outline(self) -> object:
        """A value for detecting changes to the scenario's structure.

        It covers the map, which cards and actions exist, and each curse's `start`, `route` and `avoid`.
        """
        content = self.scenario.content
        cards = {name: (card.key, card.arrows, card.events, *card.actions) for name, card in content.cards.items()}
        return cards, [(curse.start, curse.route, curse.avoid) for curse in content.curses.values()]

    def checked(self) -> "EditedScenario":
        """Work out `unfinished` now, so that the server's event loop need not do so later, and return this object."""
        _ = self.unfinished
        return self


def own_cards_of(scenario: sim7c.Scenario) -> set[str]:
    """Return the IDs of a scenario's cards that are not built in."""
    built_in = (source for source in scenario.provenance.sources if not source.path)
    return scenario.content.cards.keys() - {name for source in built_in for name in source.body.get("cards", {})}


def write_new_curse(name: str, path: Path) -> sim7c.Written:
    """Write a workbook for a curse that has only its starting terrain, with the built-in skills, States and food."""
    curse_id, area_name = free_id(name, ()), "Shore"
    area_id = free_id(area_name, ())
    cards = {
        "landing": starting_entry("terrain") | {"name": "Landing", "number": "010", "area": area_id},
        "nothing-stirs": starting_entry("exploration") | {"name": f"{area_name}: nothing stirs", "area": area_id},
    }
    overrides = [
        f"areas+={toml_text({area_id: starting_entry('area') | {'name': area_name}})}",
        f"cards+={toml_text(cards)}",
        f"curses={toml_text({curse_id: {'name': name, 'start': '010'}})}",
    ]
    return sim7c.export(sim7c.load("base", overrides=overrides), path, own=True, curses=[curse_id])
