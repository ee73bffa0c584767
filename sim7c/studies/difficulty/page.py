"""The sections of the report's page: survival, the party's way through the map, its losses, and folded details."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sim7c.content import checks
from sim7c.content.scenario import Scenario
from sim7c.content.setup import combined_mode
from sim7c.content.standins import StandIns, assumptions_in_play
from sim7c.report import Chart, CommandList, Element, Finding, FindingList, Gallery, Paragraph, Section, TextTable
from sim7c.report.rows import grouped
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
    warnings = list(_content_warnings(scenarios))
    if len(chapters) == 1:
        yield from _chapter_sections(chapters[0], seed, warnings)
        return
    yield Section("How hard it is", [*warnings, FindingList(opening_findings(chapters)), *ladder_tables(chapters)])
    if len(scenarios) > 1:
        yield _ranking_section(chapters)
    for chapter in chapters:
        title, key = chapter.lead.played.title, chapter.lead.cell.key
        title += f", played by {key.agent}" if len(chapters) > len(scenarios) else ""
        yield Section(title, list(_chapter_sections(chapter, seed)), folded=True)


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
    assumed = {value.path: value for scenario in scenarios for value in assumptions_in_play(scenario, modes)}
    by_reason = grouped(assumed.values(), lambda value: value.why.rstrip(".") or "No reason is given")
    if by_reason:
        whose = " in one scenario or another; the count at the top is the most in any one" if len(scenarios) > 1 else ""
        blocks.append(Paragraph(f"These values are assumed{whose}. --set PATH=VALUE changes any of them."))
    for reason in sorted(by_reason):
        rows = [[value.path, str(value.value), value.plausible_text] for value in by_reason[reason]]
        values = TextTable("", "", ["path", "value", "plausible"], rows)
        blocks.append(Section(f"{reason} ({counted(len(rows), 'value')})", [values], folded=True))
    return Section("What this rests on", blocks)


def _content_warnings(scenarios: Sequence[Scenario]) -> Iterator[Paragraph]:
    """Yield a warning for each of the first few faults that `check` finds. Endless gains of cards come first."""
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


def _chapter_sections(chapter: Chapter, seed: int, warnings: Sequence[Paragraph] = ()) -> Iterator[Section]:
    """Yield the sections about one scenario and agent. The `warnings` about its content stand at the very top."""
    lead, cells = chapter.lead, chapter.played
    lead_tables = {
        name: replace(table, about=f"Played {chapter.where} by “{lead.cell.agent}”. {table.about}")
        for name, table in wording.loss_tables(lead).items()
    }
    about_curves = (
        "Each curve is the share of games not yet lost, action by action, with its 95% interval. A steep stretch is a "
        "dangerous one. A won game stays in the count, so a curve levels off at its win rate, plus any stalled games."
    )
    opening = list(findings.about_first_attempts(cells, chapter.attempts(0), chapter.attempts(1)))
    yield Section(
        "Survival",
        [
            *warnings,
            *([FindingList(opening)] if opening else []),
            Gallery(chapter.survival_charts()),
            Paragraph(about_curves, "note"),
            _win_rate_grid(chapter),
            FindingList([chapter.verdict, *findings.about_endings(cells)]),
        ],
    )
    if way := _listed(wording.way_findings(lead)):
        yield Section("The way", [*way, Gallery(FIGURES["way"](chapter), titled=False)])
    for title, name, found in (
        ("Why parties lose", "causes", wording.cause_findings(lead)),
        ("Stages", "stages", wording.stage_findings(lead)),
    ):
        table = [replace(lead_tables[name], title="")] if name in lead_tables else []
        if blocks := [*_listed(found), *table]:
            yield Section(title, blocks)
    details = _details(chapter, lead_tables, seed).items()
    yield Section("More detail", [Section(title, blocks, folded=True) for title, blocks in details if blocks])


def _details(chapter: Chapter, lead_tables: dict[str, TextTable], seed: int) -> dict[str, Sequence[Element]]:
    """Return the content of each folded section under its heading. A section that has nothing to show is empty."""
    lead, cells, main = chapter.lead, chapter.played, findings.in_main_mode(chapter.played)

    def tables_named(*names: str) -> list[TextTable]:
        return [lead_tables[name] for name in names if name in lead_tables]

    margins = [difficulty.row for difficulty in chapter.cells]
    reasons = {row.cell.mode: row.margin.reason for row in margins if row.margin.reason}
    others = [difficulty for difficulty in chapter.cells if difficulty is not lead]
    descriptions = [replace(table, charts=()) for table in tables_named("descriptions") if "ways" in lead_tables]
    return {
        "How much skill matters": ladder_tables([chapter]),
        "Cards to spare": [
            replace(wording.margin_table(margins), title=""),
            *(Paragraph(f"Where {mode} mode has no margin, {reason}.", "note") for mode, reason in reasons.items()),
        ],
        "Other ways": [*tables_named("ways"), *descriptions],
        "Where games are lost": [
            *_listed(wording.map_findings(lead)),
            *tables_named("terrains", "branches"),
            _last_actions(chapter),
        ],
        "How games end": _captioned(
            "The deck is the party's life. Once it is empty, cards come from the discard pile, and a Curse card there "
            "ends the game. These are the shares of games won, lost and still going.",
            [*charts.share_charts([lead.played]), *(charts.outcome_charts(cells) if others else ())],
        )
        + _captioned(
            "A revival undoes a loss: the discard pile becomes the deck, and play goes on.",
            FIGURES["revivals"](chapter),
        ),
        "Where the cards go": [
            *_captioned(
                f"These charts are for {main[0].key.mode} mode. The mean deck can grow late, as the weakest parties "
                "drop out, and a line stops when under 5% of the games are left. The bars show the cards that each "
                "type of action spends (left) and recovers (right).",
                [*charts.deck_charts(main), *FIGURES["spending"](chapter)],
            ),
            *tables_named("costs"),
        ],
        "Clocks over time": _captioned(
            "A clock is a counter that does harm from some value on. These are its mean values in the games still "
            f"going, in {main[0].key.mode} mode.",
            charts.clock_charts(main),
        ),
        "Games to replay": [
            Paragraph("Each command prints one of these games, card by card. The worst loss is the quickest."),
            _replays([lead], seed),
            *([Section("The other player counts and modes", [_replays(others, seed)], folded=True)] if others else []),
        ],
    }


def _listed(found: Iterable[tuple[str, str]]) -> list[Element]:
    """Return a list that holds these topics and sentences as a `FindingList`, or is empty if there are none."""
    points = [Finding(f"{topic}:", rest) for topic, rest in found]
    return [FindingList(points)] if points else []


def _captioned(about: str, shown: Sequence[Chart]) -> list[Element]:
    """Return a paragraph followed by these charts, or nothing if there is no chart."""
    return [Paragraph(about), Gallery(shown)] if shown else []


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
    """Return the commands that replay the example games of one scenario, for these player counts and modes."""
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
