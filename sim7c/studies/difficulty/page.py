"""The sections of the report's page: the verdict first, then the causes and charts, and last what it all rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sim7c.content import checks
from sim7c.content.scenario import Scenario
from sim7c.content.setup import combined_mode
from sim7c.content.standins import StandIns, assumptions_in_play
from sim7c.report import CommandList, Element, FindingList, Gallery, Paragraph, Section, TextTable
from sim7c.studies.difficulty import findings, wording
from sim7c.studies.difficulty.chapters import FIGURES, Chapter, ladder_tables, opening_findings, rate_grid
from sim7c.studies.difficulty.knowledge import KNOWLEDGE
from sim7c.studies.difficulty.study import Difficulty
from sim7c.studies.run import charts, tables
from sim7c.words import command_line, counted, file_argument, percent

_ACTIONS_SHOWN = 8
_FAULTS_SHOWN = 6


def sections(chapters: Sequence[Chapter], scenarios: Sequence[Scenario], seed: int) -> Iterator[Element]:
    """Yield the report's sections about the games played.

    If there are several scenarios, one section ranks them. If there are several chapters, each can be collapsed.
    """
    verdict = FindingList(opening_findings(chapters))
    yield Section("How hard it is", [*_content_warnings(scenarios), verdict, *ladder_tables(chapters)])
    if len(chapters) == 1:
        yield from _chapter_sections(chapters[0], seed)
        return
    if len(scenarios) > 1:
        yield _ranking_section(chapters)
    for chapter in chapters:
        title, key = chapter.lead.played.title, chapter.lead.cell.key
        blocks = [FindingList(chapter.findings()[1:]), *_chapter_sections(chapter, seed)]
        yield Section(
            f"{title}, played by {key.agent}" if len(chapters) > len(scenarios) else title, blocks, folded=True
        )


def assumptions_section(scenarios: Sequence[Scenario], modes: Sequence[str], stand_ins: StandIns) -> Section:
    """Return the section that says what is invented, and lists the values that are assumed in these modes."""
    invented = (
        " Card texts are not public, so a stand-in is our own invention, and we chose its difficulty. Use these "
        "rates to compare player counts, modes and changes, and not to predict an evening with the box."
    )
    known = "The core rules are the published game's, and so are the card faces of the built-in deck."
    blocks: list[Element] = [
        Paragraph(known + invented if stand_ins.used else known),
        Paragraph("A scripted agent made every decision. A party that plays better or worse will win more or less."),
    ]
    by_reason: dict[str, list[list[str]]] = {}
    for assumed in {
        value.path: value for scenario in scenarios for value in assumptions_in_play(scenario, modes)
    }.values():
        row = [assumed.path, str(assumed.value), assumed.plausible_text]
        by_reason.setdefault(assumed.why.rstrip(".") or "No reason is given", []).append(row)
    if by_reason:
        whose = " in one scenario or another; the count at the top is the most in any one" if len(scenarios) > 1 else ""
        blocks.append(Paragraph(f"These values are assumed{whose}. --set PATH=VALUE changes any of them."))
    for reason, rows in sorted(by_reason.items()):
        values = TextTable("", "", ["path", "value", "plausible"], rows)
        blocks.append(Section(f"{reason} ({counted(len(rows), 'value')})", [values], folded=True))
    return Section("What this rests on", blocks)


def _content_warnings(scenarios: Sequence[Scenario]) -> Iterator[Paragraph]:
    """Yield a warning for each of the first few faults that `check` finds. A loop that gains cards comes first."""
    faults = dict.fromkeys(fault for scenario in scenarios for fault in checks.findings(scenario))
    endless = "This content has a loop that gains cards without end, so a patient party need never lose."
    for fault in sorted(faults, key=lambda fault: fault.kind != "endless gain")[:_FAULTS_SHOWN]:
        lead = endless if fault.kind == "endless gain" else f"{fault.kind.capitalize()}:"
        yield Paragraph(f"{lead} {fault.message}.", "warning")
    if len(faults) > _FAULTS_SHOWN:
        yield Paragraph(f"sim7c check lists {len(faults) - _FAULTS_SHOWN:,} more.", "warning")


def _ranking_section(chapters: Sequence[Chapter]) -> Section:
    """Return the section that ranks several curses. Its findings are for the first agent."""
    cells = [cell for chapter in chapters for cell in chapter.played]
    first_agent = [chapter for chapter in chapters if chapter.lead.cell.agent == chapters[0].lead.cell.agent]
    points = findings.about_several_curses(
        [cell for chapter in first_agent for cell in chapter.played],
        [cell for chapter in first_agent for cell in chapter.attempts(1)],
    )
    titles = charts.curse_titles(cells)
    modes, rates = {cell.key.mode: charts.mode_label(cell) for cell in cells}, {}
    for row in tables.ranking_rows(cells):
        title = titles[row.curse] if len(first_agent) == len(chapters) else f"{titles[row.curse]} ({row.agent})"
        rates[title, modes[row.mode]] = row.win_rate
    about = "The hardest curse comes first. Each rate is the mean over the player counts, with its 95% interval."
    blocks = FindingList(list(points)), rate_grid("curse", rates, about), Gallery(charts.ranking_charts(cells))
    return Section("The curses ranked", blocks)


def _chapter_sections(chapter: Chapter, seed: int) -> Iterator[Element]:
    cells, main = chapter.played, findings.in_main_mode(chapter.played)
    lead_tables = {
        name: replace(table, about=f"Played {chapter.where}. {table.about}")
        for name, table in wording.loss_tables(chapter.lead).items()
    }
    yield from (lead_tables.pop(name) for name in ("causes", "ways", "descriptions", "stages") if name in lead_tables)
    yield from _chart_section(
        "Clocks over time",
        "A clock is a counter that does harm from some value on. These are its mean values in the games still going.",
        Gallery(FIGURES["clocks"](chapter)),
    )
    yield from _chart_section(
        "Survival",
        "The share of games not yet lost, action by action. A steep stretch is a dangerous one. A game that is won "
        "stays in the count, so each curve levels off at its win rate, plus any stalled games. The bands are 95% "
        "intervals.",
        Gallery(FIGURES["survival"](chapter)),
    )
    points = list(findings.about_one_curse(cells, chapter.attempts(0), chapter.attempts(1)))
    yield Section("Chances of winning", [FindingList(points), _win_rate_grid(chapter)])
    margins = [difficulty.row for difficulty in chapter.cells]
    reasons = {row.cell.mode: row.margin.reason for row in margins if row.margin.reason}
    yield wording.margin_table(margins)
    yield from (Paragraph(f"Where {mode} mode has no margin, {reason}.", "note") for mode, reason in reasons.items())
    yield from _chart_section(
        "How games end",
        "The deck is the party's life. Once it is empty, cards come from the discard pile, and a Curse card there ends "
        "the game. These are the shares of games won, lost and still going after each action.",
        Gallery([*charts.share_charts(main), *(charts.outcome_charts(cells) if len(cells) > len(main) else ())]),
    )
    yield Section("Where games are lost", [*lead_tables.values(), _last_actions(chapter)])
    yield from _chart_section(
        "The deck over time",
        "The mean size of the Action Deck in the games still going. It can rise late, as the weakest parties drop out. "
        "A line stops when under 5% of the games are left.",
        Gallery(FIGURES["deck"](chapter)),
    )
    yield from _chart_section(
        "What spends the cards",
        f"Cards spent (left) and recovered (right) by each type of action in a mean game in {main[0].key.mode} mode.",
        Gallery(FIGURES["spending"](chapter), titled=False),
    )
    yield from _chart_section(
        "Revivals",
        "A revival undoes a loss: the discard pile becomes the deck, and play goes on.",
        Gallery(FIGURES["revivals"](chapter)),
    )
    about = Paragraph("Each command prints one of these games, card by card. The worst loss is the quickest.")
    others = [difficulty for difficulty in chapter.cells if difficulty is not chapter.lead]
    folded = [Section("The other player counts and modes", [_replays(others, seed)], folded=True)] if others else []
    yield Section("Games to replay", [about, _replays([chapter.lead], seed), *folded])


def _chart_section(title: str, about: str, gallery: Gallery) -> list[Section]:
    """Return a list that holds a section with this text and gallery, or is empty if the gallery has no chart."""
    return [Section(title, [Paragraph(about), gallery])] if gallery.charts else []


def _win_rate_grid(chapter: Chapter) -> TextTable:
    """Return the table of a chapter's win rates, with rows for each mode as played by veterans and by first-timers."""
    rates, about = {}, "Each win rate has its 95% interval beneath it."
    for difficulty in chapter.cells:
        mode = combined_mode(difficulty.cell.scenario.content, difficulty.cell.mode)
        label = (
            difficulty.cell.mode + ("*" if mode.stand_in else "") + (f" ({mode.real_card})" if mode.real_card else "")
        )
        rows = {f"{label}, {side}": cell for side, cell in zip(KNOWLEDGE, difficulty.attempts, strict=False)}
        for row, cell in (rows or {label: difficulty.played}).items():
            rates[row, counted(cell.key.players, "player")] = cell.tally.win_rate
    if any(cell.stand_ins.modes for cell in chapter.played):
        about += " A star marks a mode whose real rule is not public, so we invented one."
    if chapter.attempts(1):
        about += (
            " First-timers play with the veterans' skill, but know only the cards that they have seen and a vague "
            "clue, so they take wrong turns and may miss hidden numbers. How lost they get is our assumption."
        )
    if stalled := sum(cell.tally.stalled for cell in chapter.attempts(1)):
        about += f" {counted(stalled, 'game')} of first-timers stalled, and count as neither won nor lost."
    return rate_grid("mode", rates, about)


def _last_actions(chapter: Chapter) -> Element:
    """Return a table of the actions during which games are most often lost, or a sentence if no game is lost."""
    losses = tables.losses_by("action", chapter.lead.played)
    rows = [[name, percent(share)] for name, share in zip(losses["name"], losses["share"], strict=True)]
    about = f"These are the actions in which games were most often lost, {chapter.where}."
    table = TextTable("Last actions", about, ["action", "share of the losses"], rows[:_ACTIONS_SHOWN])
    return table if rows else Paragraph(f"No game was lost {chapter.where}.")


def _replays(studied: Sequence[Difficulty], seed: int) -> CommandList:
    """Return the commands that replay the example games of some cells of one scenario."""
    scenario = studied[0].cell.scenario
    provenance, commands = scenario.provenance, []
    options = ["--curse", "+".join(scenario.curses)] if scenario.curses != provenance.plays else []
    options += ["--position", str(provenance.position)] if scenario.position else []
    options += [word for change, _ in provenance.changes for word in ("--set", change)]
    for cell in (difficulty.played for difficulty in studied):
        party = "--players", cell.key.players, "--mode", cell.key.mode, "--agent", cell.key.agent, "--seed", seed
        for row in tables.example_rows(cell):
            what = f"{row.example.capitalize()} ({charts.cell_label(cell)}; {counted(row.actions, 'action')})"
            commands.append(
                (what, command_line("sim7c", "replay", file_argument(provenance.label), row.game, *party, *options))
            )
    return CommandList(commands)
