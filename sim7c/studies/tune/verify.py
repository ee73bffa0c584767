"""`sim7c.verify`: whether a scenario meets the balance targets that its designer wrote in its `checks`."""

from collections.abc import Iterable
from typing import Unpack

from sim7c.content.scenario import ScenarioLike
from sim7c.errors import InputError
from sim7c.report import Document, Finding
from sim7c.runner import StudyOptions, texts, with_play_options
from sim7c.studies.common import Margins, StudyResult, StudySession, table
from sim7c.studies.tune.card_goals import judge_cards
from sim7c.studies.tune.editions import Edition
from sim7c.studies.tune.figures import Figure, GoalRow, play_figures
from sim7c.studies.tune.targets import DEFAULT_TOLERANCE, aims_of, fit_budget, own_checks
from sim7c.studies.tune.wording import goals_table, listed
from sim7c.words import counted

_LEAST_GAMES = 4000


class VerifyResult(StudyResult):
    """The result of `verify`.

    Attributes:
        goals: A row for each balance target at each player count, mode and agent. `summary` gives them as a DataFrame.
        ok: Whether every check is met.
    """

    goals: list[GoalRow] = table()
    ok: bool

    def _describe(self) -> Document:
        rows, figures = self.goals, counted(len(self.goals), "figure")
        findings = [Finding("Every check is met.", f"The checks cover {figures}.")]
        if failed := [row for row in rows if not row.met]:
            findings = [Finding(f"Not met: {len(failed)} of {figures}.", f"{listed(failed, rows)}.")]
        if close := [row for row in rows if row.close]:
            advice = "Another --seed may give another verdict; more --games would settle it."
            findings.append(Finding("A close call:", f"{listed(close, rows)}. {advice}"))
        about = "A check is met if its figure lies within the target."
        return Document(f"{self.title}: its checks", findings, [goals_table("Checks", about, rows)])


@with_play_options(players=1, mode="normal")
def verify(scenario: ScenarioLike, *, goal: str | Iterable[str] = (), **options: Unpack[StudyOptions]) -> VerifyResult:
    """Play a scenario, and judge whether it meets some balance targets (goals).

    A goal is met if its estimate lies within its target range.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        goal: One or more goals, such as "steady wins 55-65%". By default they are the `checks` of the curse.
        **options: The shared options, such as `out`; see docs/api.md. By default there are at least 4,000 games, and
            enough to make each interval about half as wide as its target range.

    Returns:
        The figure and the verdict for each goal at each player count, mode and agent.

    Example:
        >>> sim7c.verify("first-island", goal="stalls at most 5%", games=100).ok
        True
    """
    with StudySession("verify", options, default_games=_LEAST_GAMES) as session:
        loaded = session.load(scenario)
        if not (goals := texts(goal) or own_checks(loaded)):
            raise InputError(
                f'{loaded.provenance.label}: there are no checks (give the curse some, such as "steady wins 55-65%", '
                "or give --goal)"
            )
        aims = aims_of(session.cells([loaded]), goals, None, DEFAULT_TOLERANCE)
        budget = fit_budget(session, aims)
        session.start(aims.cells, variants=len(aims.cells), goal=goals)
        play_figures(aims.figures, [unedited := Edition(Margins(session.runner))], budget)
        rows = [figure.row(unedited) for figure in aims.figures]
        rows += [judge_cards(card_goal, cell, unedited, budget.most_games).row for card_goal, cell in aims.card_goals]
        win_rates = [row.value for row in rows if row.figure == Figure.name]
        return session.finish(VerifyResult, precise=win_rates, goals=rows, ok=all(row.met for row in rows))
