"""Chooses a game to replay that shows a loss after some number of actions, on some terrain, or from some cause."""

from typing import Any, NamedTuple

from sim7c.workbench.curves import Row
from sim7c.workbench.jobs import Job, JobSpec
from sim7c.workbench.questions import Questions
from sim7c.workbench.state import DraftEdits


class FoundGame(NamedTuple):
    """A game that was chosen for replay: its number, the step to show first, and the reason for the choice."""

    game: int
    step: int
    why: str


def search(questions: Questions, edits: DraftEdits, **wanted: Any) -> JobSpec:
    """Return the specification of a job that finds a game to replay.

    Give exactly one keyword: `actions` for the lost game that ends closest to that many actions, or `site` for a game
    that is lost on that terrain.
    """

    def work(job: Job) -> FoundGame:
        games = questions.games(edits, job)
        lost = games[games["outcome"].astype(str).str.startswith("lost")]
        if "site" in wanted:
            lost, why = lost[lost["site"] == wanted["site"]], f"This game is lost on terrain {wanted['site']}."
        else:
            lost = lost.iloc[(lost["actions"].astype(int) - wanted["actions"]).abs().argsort(kind="stable")]
            why = f"Of the games that are lost, this one ends nearest to action {wanted['actions']}."
        if lost.empty:
            return FoundGame(0, 0, "None of the games played is lost there, so this is the first game.")
        return FoundGame(int(lost["game"].iloc[0]), int(lost["actions"].iloc[0]), why)

    return JobSpec((questions.inputs(edits), repr(wanted)), "Finding a game", work, to_display=lambda found: found)


def game_with_cause(cause: Row) -> FoundGame:
    """Return the game and the action that `sim7c.explain` names for one cause of losses."""
    name = f"{cause['name']} ({cause['text']})"
    if cause["game"] is None:
        return FoundGame(0, 0, f"None of the games that were searched shows {name}, so this is the first game.")
    moment = f"action {cause['action']}" if cause["action"] else "the set-up"
    return FoundGame(cause["game"], cause["action"], f"In {moment} of this game, the party meets {name}.")
