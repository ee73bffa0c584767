"""What the report leads with: a verdict on the difficulty, then the causes of losses and the stages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sim7c.content import setup
from sim7c.content.scenario import Scenario
from sim7c.report import charts
from sim7c.report.document import Part, Row
from sim7c.report.page import Block, Paragraph, Points, Rate, Section, Table
from sim7c.studies.difficulty import explain_wording as explain, margin_wording as margin
from sim7c.studies.difficulty.knowledge import SIDES
from sim7c.studies.run.charts import Panel
from sim7c.words import joined, percent

_ABOUT_LADDER = (
    "Win rates at three levels of skill, with 95% intervals. Veterans know the map and the route, and first-timers do "
    "not. The players are scripts, so take the spread as a measure of how much play matters."
)


@dataclass(frozen=True)
class Difficulty:
    """What was found out about one scenario and agent. All but `margins` is of its lead cell."""

    scenario: Scenario
    tables: Mapping[str, Sequence[Row]]  # margins, ladder, causes, stages, terrains and branches

    @property
    def lead(self) -> Row:
        """The lead cell's row of the margins."""
        return next(row for row in self.tables["margins"] if row["lead"])

    @property
    def where(self) -> str:
        """The lead cell in words, such as `solo in normal mode`."""
        players = self.lead["players"]
        return f"{'solo' if players == 1 else f'with {players} players'} in {self.lead['mode']} mode"

    def findings(self) -> list[explain.Finding]:
        """Return the verdict, and the findings on the causes and stages."""
        causes = explain.about(self.lead, self.tables["causes"], self.tables["stages"])
        return [self.verdict(), *self._skill(), *causes]

    def verdict(self) -> explain.Finding:
        """Return the margin of the lead cell, beside its win rate."""
        row = self.lead
        party = f"Played {self.where} by “{row['agent']}”"
        if row["reason"]:
            return f"{party}, it has no margin:", f"{row['reason']}. {margin.beside(row)}"
        has = "is" if row["cards"] < 0.5 else "has"
        lead = f"{party}, the party {has} {margin.in_cards(row['cards'])}."
        return lead, f"That is {margin.in_points(row)}. {margin.beside(row)}"

    def _skill(self) -> Iterator[explain.Finding]:
        for side, who in zip(SIDES, ("Those who know the way win", "First-timers win"), strict=True):
            if rows := [row for row in self.tables["ladder"] if row["knowledge"] == side]:
                yield who, joined([f"{percent(row['win_rate'], 0)} as {row['agent']}" for row in rows]) + "."

    def _parts(self) -> dict[str, Part]:
        causes, stages = self.tables["causes"], self.tables["stages"]
        parts = {"causes": explain.causes_part(causes), "stages": explain.stages_part(self.lead, stages)}
        return {name: part for name, part in parts.items() if part.rows}

    def sections(self) -> list[Section]:
        """Return the causes and the stages."""
        return [
            charts.section(replace(one, about=f"Played {self.where}. {one.about}")) for one in self._parts().values()
        ]

    def panels(self) -> dict[str, list[Panel]]:
        """Return the charts of the causes and the stages, by the name of the file that each is saved as."""
        return {name: list(map(charts.panel, part.charts)) for name, part in self._parts().items()}

    def visits(self) -> Iterator[Section]:
        """Yield the tables of visits to terrains and branches, folded."""
        terrains = explain.terrains_part(self.tables["terrains"], self.scenario)
        for part in (terrains, explain.branches_part(self.tables["branches"])):
            if len(part.rows) > 1:
                blocks: list[Block] = [Paragraph(part.about), Table(list(part.columns), part.cells(), part.left)]
                yield Section(f"{part.title} visited {self.where}", blocks, folded=True)

    def margin_blocks(self) -> list[Block]:
        """Return the table of every cell's margin."""
        rows = [
            [mode_label(self.scenario, row["mode"]), row["players"], *(text(row) for text in margin.COLUMNS.values())]
            for row in self.tables["margins"]
        ]
        missing = dict.fromkeys((row["mode"], row["reason"]) for row in self.tables["margins"] if row["reason"])
        notes = [Paragraph(f"Where {mode} mode has no margin, {reason}.", "note") for mode, reason in missing]
        return [Paragraph(margin.ABOUT), Table(["mode", "players", *margin.COLUMNS], rows), *notes]


def verdict_section(found: Sequence[Difficulty], warnings: Sequence[Block]) -> Section:
    """Return the page's first section. With several scenarios or agents it has one line for each."""
    if len(found) == 1:
        points = found[0].findings()
    else:
        points = [(f"{one.scenario.title}.", " ".join(one.verdict())) for one in found]
    blocks: list[Block] = [*warnings, Points(points)]
    ladders = {one.scenario.name: one for one in found if one.tables["ladder"]}.values()
    if ladders:
        agents = list(dict.fromkeys(row["agent"] for one in ladders for row in one.tables["ladder"]))
        rows = [_ladder_row(one, side, agents, titled=len(ladders) > 1) for one in ladders for side in SIDES]
        blocks += [Table([next(iter(ladders)).where, *agents], rows), Paragraph(_ABOUT_LADDER, "note")]
    return Section("How hard it is", blocks)


def mode_label(scenario: Scenario, name: str) -> str:
    """Return a mode with the real card behind it, such as `easy (card 777)`. A star marks a rule that we invented."""
    mode = setup.combined_mode(scenario.content, name)
    return f"{name}{'*' * mode.stand_in}" + f" ({mode.real_card})" * bool(mode.real_card)


def _ladder_row(one: Difficulty, side: str, agents: Sequence[str], *, titled: bool) -> list[object]:
    rates = {
        row["agent"]: Rate.of(row["wins"], row["games"]) for row in one.tables["ladder"] if row["knowledge"] == side
    }
    return [f"{one.scenario.title}, " * titled + side, *(rates.get(agent, "") for agent in agents)]
