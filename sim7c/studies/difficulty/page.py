"""The page that `sim7c report` writes: the verdict first, then causes, stages and charts, then what it all rests on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from sim7c.content import checks
from sim7c.content.assumptions import Assumption
from sim7c.content.scenario import Scenario
from sim7c.content.standins import StandIns, assumptions_in_play
from sim7c.report import geography, terrain_map
from sim7c.report.page import Block, Columns, Commands, Gallery, Page, Paragraph, Picture, Points, Rate, Section, Table
from sim7c.runner import LOST, WON, CellResult
from sim7c.studies.difficulty import findings, knowledge_wording as knowledge
from sim7c.studies.difficulty.knowledge import Attempts
from sim7c.studies.difficulty.verdict import Difficulty, mode_label, verdict_section
from sim7c.studies.run import charts as figures, stages, tables as survival
from sim7c.studies.run.charts import Cells, Panel
from sim7c.words import counted, joined, percent, percent_range

_PLACES_SHOWN = 8
_FAULTS_SHOWN = 6
_ABOUT_SURVIVAL = (
    "The share of games not yet lost, action by action. A steep stretch is a dangerous one. A game that is won stays "
    "in the count, so each curve levels off at its win rate, plus any stalled games. The bands are 95% intervals."
)
_ABOUT_ENDINGS = (
    "The deck is the party's life. Once it is empty, cards come from the discard pile, and a Curse card there ends "
    "the game. These are the shares of games won, lost and still going after each action."
)
_ABOUT_THE_DECK = (
    "The mean size of the Action Deck in the games still going. It can rise late, as the weakest parties drop out. "
    "A line stops when under 5% of the games are left."
)
# Every key that `Chapter.panels` can return, so that the files of an export can be checked before the games.
FIGURE_NAMES = (
    "win-rates",
    "survival",
    "outcomes",
    "shares",
    "revivals",
    "deck",
    "spending",
    "map",
    "causes",
    "stages",
)


@dataclass(frozen=True)
class Chapter:
    """The cells of one scenario and agent."""

    scenario: Scenario
    cells: Cells
    replay: Callable[[CellResult, int], str]  # the command that replays a game of a cell
    attempts: Sequence[Attempts]  # its cells, each beside the one with the other knowledge
    difficulty: Difficulty

    @property
    def agent(self) -> str:
        """The agent that played."""
        return self.cells[0].key.agent

    def points(self) -> list[findings.Point]:
        """Return the chapter's findings."""
        chances, *rest = findings.about_one_curse(self.cells)
        return [chances, *knowledge.points(self.attempts), *rest]

    def panels(self) -> dict[str, list[Panel]]:
        """Return every chart, by the name of the file that it is saved as."""
        base = findings.first_mode(self.cells)
        spending = findings.mean_spending(base)
        losses = findings.pooled_losses(base, "site").groupby("site")["share"].sum()
        visited = {row["site"] for cell in base for row in stages.visit_rows(cell) if row["visited"]}
        shares = {str(site): share for site, share in losses.items()}
        drawn = len(geography.in_play(self.scenario, visited)) > 1
        return {
            "win-rates": [figures.win_rate_panel(self.cells)],
            "survival": figures.survival_panels(self.cells),
            "outcomes": [figures.outcome_panel(self.cells)],
            "shares": figures.share_panels(sorted(self.cells, key=lambda cell: self.modes.index(cell.key.mode))),
            "revivals": figures.revival_panels(self.cells),
            "deck": figures.deck_panels(self.cells),
            "spending": [figures.spending_panel(spending)] if len(spending) else [],
            "map": [terrain_map.map_panel(self.scenario, shares, visited)] if drawn else [],
            **self.difficulty.panels(),
        }

    @property
    def modes(self) -> list[str]:
        """The modes played, the one that the others are measured against first."""
        return list(dict.fromkeys(cell.key.mode for cell in [*findings.first_mode(self.cells), *self.cells]))


def page(chapters: Sequence[Chapter], *, stand_ins: StandIns, seed: int, rules_version: int, further: int) -> Page:
    """Return the page. One chapter fills it; several are ranked or summed up first, and then each folds out.

    `further` is the number of games played for the margins, the ladder and the causes.
    """
    cells = [cell for chapter in chapters for cell in chapter.cells]
    scenarios = list({chapter.scenario.name: chapter.scenario for chapter in chapters}.values())
    agents = list(dict.fromkeys(chapter.agent for chapter in chapters))
    sections = [verdict_section([chapter.difficulty for chapter in chapters], _warnings(scenarios))]
    if len(chapters) == 1:
        sections += _charts(chapters[0], every_mode=True)
    else:
        if len(scenarios) > 1:
            points = findings.about_ranking([cell for cell in cells if cell.key.agent == agents[0]])
            points[2:2] = knowledge.points(
                [pair for one in chapters if one.agent == agents[0] for pair in one.attempts]
            )
        else:
            firsts = [(chapter.agent, findings.about_one_curse(chapter.cells)[0]) for chapter in chapters]
            points = [(f"{agent}: {lead}", rest) for agent, (lead, rest) in firsts]
            points += [(f"{agents[0]}: {lead}", rest) for lead, rest in knowledge.points(chapters[0].attempts)]
        sections += [Section("What the games show", [Points(points)])]
        sections += [_ranking(cells)] if len(scenarios) > 1 else []
        for chapter in chapters:
            title = chapter.scenario.title + (f", played by {chapter.agent}" if len(agents) > 1 else "")
            blocks: list[Block] = [Points(chapter.difficulty.findings()), *_charts(chapter, every_mode=False)]
            sections.append(Section(title, blocks, folded=True))
    modes = list(dict.fromkeys(cell.key.mode for cell in cells))
    games = counted(asked := sum(cell.counts.games for cell in cells), "game")
    twins = [side for chapter in chapters for pair in chapter.attempts for side in pair]
    more = sum({cell.key: cell.counts.games for cell in [*cells, *twins]}.values()) - asked
    beside = f", and {more:,} more to compare veterans with first-timers" * bool(more)
    players = joined([f"“{agent}”" for agent in agents])
    hashes = "; ".join(f"{scenario.name} {scenario.digest}" for scenario in scenarios)
    return Page(
        title=scenarios[0].title if len(scenarios) == 1 else f"{len(scenarios)} curses side by side",
        subtitle=f"{games}, played by the scripted agent{'s' * (len(agents) > 1)} {players}{beside}. "
        f"The margins, the levels of skill and the causes took {further:,} more.",
        invented=geography.invented_map(scenarios),
        stand_ins=stand_ins,
        sections=[*sections, _assumptions(scenarios, modes, stand_ins)],
        footer=[f"Seed {seed}. Rules version {rules_version}. Content hash: {hashes}."],
    )


def _gallery(panels: Sequence[Panel], what: str, *, titled: bool = True) -> Gallery:
    drawn = [figures.sheet([panel if titled else replace(panel, title="")], footnote="") for panel in panels]
    return Gallery([Picture.of(figure, f"{what}: {panel.title}") for figure, panel in zip(drawn, panels, strict=True)])


def _warnings(scenarios: Sequence[Scenario]) -> list[Block]:
    found = list(dict.fromkeys(finding for scenario in scenarios for finding in checks.findings(scenario)))
    found.sort(key=lambda finding: finding.kind != "endless gain")
    lines = [
        f"This content has a loop that gains cards without end, so a patient party need never lose. {one.message}."
        if one.kind == "endless gain"
        else f"{one.kind.capitalize()}: {one.message}."
        for one in found[:_FAULTS_SHOWN]
    ]
    if len(found) > _FAULTS_SHOWN:
        lines.append(f"sim7c check lists {len(found) - _FAULTS_SHOWN:,} more.")
    return [Paragraph(line, "warning") for line in lines]


def _grid(scenario: Scenario, cells: Cells, value: Callable[[CellResult], object]) -> Table:
    counts = sorted({cell.key.players for cell in cells})
    modes = {cell.key.mode: mode_label(scenario, cell.key.mode) for cell in cells}
    values = {(cell.key.mode, cell.key.players): value(cell) for cell in cells}
    rows = [[name, *(values.get((mode, players), "") for players in counts)] for mode, name in modes.items()]
    return Table(["mode", *(counted(players, "player") for players in counts)], rows)


def _ranking(cells: Cells) -> Section:
    ranking = survival.ranking(survival.summary(cells))
    titles = {cell.key.curse: cell.title for cell in cells}
    names = {cell.key.mode: figures.mode_name(cell) for cell in cells}
    base = findings.first_mode(cells)[0].key
    blocks: list[Block] = [
        Paragraph("Hardest first. Each rate is the mean over the player counts, with its 95% interval.")
    ]
    for agent, played in ranking.groupby("agent", sort=False):
        modes = list(played["mode"].unique())
        rates = {
            (row["curse"], row["mode"]): Rate(
                row["win_rate"], percent(row["win_rate"]), percent_range(row["low"], row["high"])
            )
            for row in played.to_dict("records")
        }
        order = played.loc[played["mode"] == base.mode, "curse"]
        rows = [[titles[curse], *(rates.get((curse, mode), "") for mode in modes)] for curse in order]
        blocks.append(
            Table(
                [f"curse ({agent})" if ranking["agent"].nunique() > 1 else "curse", *map(names.__getitem__, modes)],
                rows,
            )
        )
    return Section("The curses ranked", [*blocks, _gallery(figures.ranking_panels(cells), "Win rates by curse")])


def _charts(chapter: Chapter, *, every_mode: bool) -> Iterator[Section]:
    cells, panels = chapter.cells, chapter.panels()
    base = findings.first_mode(cells)
    scope = f"in {base[0].key.mode} mode" + (", over all player counts" if len(base) > 1 else "")
    yield from chapter.difficulty.sections()
    yield Section("Survival", [Paragraph(_ABOUT_SURVIVAL), _gallery(panels["survival"], "Survival curves")])
    yield Section("What the games show", [Points(chapter.points())])
    yield Section("Chances of winning", list(_win_rates(chapter.scenario, cells)))
    yield Section("Margins", chapter.difficulty.margin_blocks())
    yield from knowledge.sections(chapter.attempts)
    shares = "Shares won, playing and lost"
    endings: list[Block] = [Paragraph(_ABOUT_ENDINGS), _gallery(panels["shares"][: len(base)], shares)]
    if len(cells) > len(base):
        if every_mode:
            endings.append(Section("The other modes", [_gallery(panels["shares"][len(base) :], shares)], folded=True))
        endings += [Paragraph("And at the end, in every mode:"), _gallery(panels["outcomes"], shares, titled=False)]
    yield Section("How games end", endings)
    yield Section(
        "Where games are lost", [*_places(chapter.scenario, base, panels["map"], scope), *chapter.difficulty.visits()]
    )
    yield Section("The deck over time", [Paragraph(_ABOUT_THE_DECK), _gallery(panels["deck"], "Deck size")])
    if panels["spending"]:
        words = Paragraph(f"Cards spent (left) and recovered (right) by each type of action in a game {scope}.")
        yield Section("What spends the cards", [words, _gallery(panels["spending"], "Cards spent", titled=False)])
    yield Section("Revivals", list(_revivals(cells, panels["revivals"])))
    yield Section("Games to replay", list(_replays(chapter)))


def _win_rates(scenario: Scenario, cells: Cells) -> Iterator[Block]:
    yield _grid(scenario, cells, lambda cell: Rate.of(cell.counts.wins, cell.counts.games))
    fewest, most = min(cell.counts.games for cell in cells), max(cell.counts.games for cell in cells)
    games = counted(most, "game") if fewest == most else f"{fewest:,} to {most:,} games"
    starred = (
        " * marks a mode whose real rule is not public, so we invented one."
        if any(cell.stand_ins.modes for cell in cells)
        else ""
    )
    yield Paragraph(f"Each win rate comes from {games}, and has its 95% interval beneath it.{starred}", "note")
    if fated := [cell for cell in cells if cell.has_fates]:
        yield Paragraph("Those are the loyal players' wins. A traitor is dealt, and wins, in this share of all games:")
        yield _grid(scenario, fated, lambda cell: Rate.of(cell.summary()["traitor_wins"], cell.counts.games))


def _places(scenario: Scenario, base: Cells, chart: Sequence[Panel], scope: str) -> Iterator[Block]:
    lost = int(findings.pooled(base).outcomes[LOST].sum())
    if not lost:
        yield Paragraph(f"No game was lost {scope}.")
        yield from [_gallery(chart, "A map of the terrains", titled=False)] if chart else []
        return
    yield Paragraph(f"The end of the {counted(lost, 'game')} lost {scope}. The cards may have run low long before.")
    if chart:
        yield _gallery(chart, "A map of the terrains", titled=False)
    content = scenario.content
    areas = {card.key: content.areas[card.area].name or card.area for card in content.cards.values() if card.area}
    sites, actions = findings.pooled_losses(base, "site"), findings.pooled_losses(base, "action")
    shares = {
        "area": sites.groupby(sites["site"].map(areas))["share"].sum().sort_values(ascending=False),
        "terrain": sites.set_index(sites["site"].astype(str) + " " + sites["name"].astype(str))["share"],
        "last action": actions.set_index("name")["share"],
    }
    yield Columns(
        [
            Table([what, "losses"], [[name, percent(share)] for name, share in worst.head(_PLACES_SHOWN).items()])
            for what, worst in shares.items()
            if len(worst)
        ]
    )


def _revivals(cells: Cells, panels: Sequence[Panel]) -> Iterator[Block]:
    if not panels:
        yield Paragraph("No game used a revival.")
        return
    rows = []
    for cell in cells:
        counts = cell.counts
        if needed := int(counts.spread("revivals")[1:].sum()):
            rescued = counts.spread("revivals", WON)[1:].sum() / needed
            shares = percent(needed / counts.games), percent(rescued)
            rows.append([figures.cell_name(cell), *shares, f"{counts.mean('revivals'):.2f}"])
    yield Paragraph("A revival undoes a loss: the discard pile becomes the deck, and play goes on.")
    table = Table(["", "games revived", "of those, won", "revivals a game"], rows)
    yield Columns([table, _gallery(panels, "Revivals used")])


def _replays(chapter: Chapter) -> Iterator[Block]:
    def commands(cells: Cells) -> Commands:
        return Commands(
            [
                (
                    f"{one['example'].capitalize()} ({figures.cell_name(cell)}; {counted(one['actions'], 'action')})",
                    chapter.replay(cell, one["game"]),
                )
                for cell in cells
                for one in survival.examples(cell).to_dict("records")
            ]
        )

    first = findings.first_mode(chapter.cells)[0]
    yield Paragraph("Each command prints one of these games, card by card. The worst loss is the quickest.")
    yield commands([first])
    if others := [cell for cell in chapter.cells if cell is not first]:
        yield Section("The other player counts and modes", [commands(others)], folded=True)


def _assumptions(scenarios: Sequence[Scenario], modes: Sequence[str], stand_ins: StandIns) -> Section:
    known = "The core rules are the published game's, and so are the card faces of the shipped deck."
    invented = (
        " Card texts are not public, so a stand-in is our own invention, and we chose its difficulty. Use these "
        "rates to compare player counts, modes and changes, and not to predict an evening with the box."
    )
    blocks: list[Block] = [
        Paragraph(known + invented * stand_ins.used),
        Paragraph("A scripted agent made every decision. A party that plays better or worse will win more or less."),
    ]
    assumed = {one.path: one for scenario in scenarios for one in assumptions_in_play(scenario, modes)}
    if assumed:
        whose = " in one scenario or another; the count at the top is the most in any one" * (len(scenarios) > 1)
        blocks.append(Paragraph(f"These values are assumed{whose}. --set PATH=VALUE changes any of them."))
    for why, group in groupby(sorted(assumed.values(), key=_reason), _reason):
        rows = [[one.path, one.value, one.plausible_text] for one in group]
        table = Table(["path", "value", "plausible"], rows)
        blocks.append(Section(f"{why} ({counted(len(rows), 'value')})", [table], folded=True))
    return Section("What this rests on", blocks)


def _reason(assumption: Assumption) -> str:
    return assumption.why.rstrip(".") or "No reason is given"
