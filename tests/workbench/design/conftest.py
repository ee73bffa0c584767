import pytest

import sim7c
from sim7c.workbench.design import map_edits
from sim7c.workbench.design.edited import EditedScenario, write_new_curse
from sim7c.workbench.design.layout import arrange, beside
from tests.support.workbench import COVE


class Designer:
    """Makes changes as a tab of the workbench does, one after another."""

    def __init__(self, in_files):
        self.edited = EditedScenario.of(in_files, ())
        self.places = arrange(self.edited.sites, {})

    def do(self, change, *arguments, **options):
        self.edited, places, outcome = self.edited.redesigned(
            lambda design: change(design, *arguments, **options), self.places
        )
        self.places = arrange(self.edited.sites, self.places | places)
        return outcome

    def add(self, direction, number, change=map_edits.add_terrain):
        return self.do(change, beside(self.places[number], direction), number)

    @property
    def cards(self):
        return self.edited.scenario.content.cards

    @property
    def curse(self):
        scenario = self.edited.scenario
        return scenario.content.curses[scenario.curses[0]]

    @property
    def arrows(self):
        return {card.key: card.arrows for card in self.cards.values() if card.kind in ("terrain", "obstacle")}

    @property
    def lacks(self):
        return [lack.text for lack in self.edited.lacks]


@pytest.fixture(scope="session")
def checked_files(tmp_path_factory):
    new = write_new_curse("The Bell", tmp_path_factory.mktemp("new") / "bell.xlsx").path
    return {"new": sim7c.check(new), "cove": sim7c.check(COVE)}


@pytest.fixture
def new(checked_files):
    """A curse that has just been begun. It has the terrain 010 and nothing else."""
    return Designer(checked_files["new"])


@pytest.fixture
def cove(checked_files):
    """A finished curse: 010 lies west of 011, and 012 north of 011."""
    return Designer(checked_files["cove"])
