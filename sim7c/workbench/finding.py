"""Finds a game to replay that shows a loss after some number of actions, on some terrain, or from some cause."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sim7c
from sim7c.workbench.curves import Row
from sim7c.workbench.jobs import Job, JobSpec
from sim7c.workbench.questions import Questions
from sim7c.workbench.state import DraftEdits

_MAX_GAMES_TO_SEARCH = 40


class FoundGame(NamedTuple):
    """A game that was chosen for replay: its number, the step to show first, and the reason for the choice."""

    game: int
    step: int
    why: str


def search(questions: Questions, edits: DraftEdits, **wanted: Any) -> JobSpec:
    """Return the specification of a job that finds a game to replay.

    Give exactly one keyword: `actions` for the lost game that ends closest to that many actions, `site` for a game that
    is lost on that terrain, or `cause` for a game in which that cause of losses occurs.
    """

    def work(job: Job) -> FoundGame:
        games = questions.games(edits, job)
        lost = games[games["outcome"].astype(str).str.startswith("lost")]
        if "cause" in wanted:
            return _find_game_with_cause(
                wanted["cause"], lost, games, lambda game: questions.replay(edits, game).work(job)
            )
        if "site" in wanted:
            lost, why = lost[lost["site"] == wanted["site"]], f"This game is lost on terrain {wanted['site']}."
        else:
            lost = lost.iloc[(lost["actions"].astype(int) - wanted["actions"]).abs().argsort(kind="stable")]
            why = f"Of the games that are lost, this one ends nearest to action {wanted['actions']}."
        if lost.empty:
            return FoundGame(0, 0, "None of the games played is lost there, so this is the first game.")
        return FoundGame(int(lost["game"].iloc[0]), int(lost["actions"].iloc[0]), why)

    return JobSpec((questions.inputs(edits), repr(wanted)), "Finding a game", work, to_display=lambda found: found)


def _find_game_with_cause(cause: Row, lost: Any, games: Any, replay: Callable[[int], sim7c.ReplayResult]) -> FoundGame:
    """Replay games until one is found in which `cause`, a cost or an effect that makes parties lose, occurs.

    Games that were lost during the action that the cause belongs to are tried first, then other lost games, and then
    the rest.
    """
    in_it = [f"{cause['path']}.".startswith(f"{action}.") for action in lost["action"].astype(str)]
    numbers = list(dict.fromkeys([*lost["game"].loc[in_it], *lost["game"], *games["game"]]))
    for game in map(int, numbers[:_MAX_GAMES_TO_SEARCH]):
        result = replay(game)
        if steps := [step["number"] for step in result.steps if _cause_occurs(cause["path"], step)]:
            ending = "is lost" if result.outcome.startswith("lost") else "is not lost"
            return FoundGame(
                game, steps[-1], f"Here the party meets {cause['name']} ({cause['text']}). The game {ending}."
            )
    return FoundGame(
        int(numbers[0]), 0, f"None of {min(len(numbers), _MAX_GAMES_TO_SEARCH)} games shows {cause['name']}."
    )


def _cause_occurs(path: str, step: Row) -> bool:
    """Return whether one action of a replayed game involves the content at `path`, a suspected cause of losses.

    If the dotted path lies within an action, `step` must take that action with the matching outcome, success or
    failure. For any other path on a card, it is enough that `step` involves that card.
    """
    keys = path.replace('"', "").split(".")
    if keys[2:3] not in (["actions"], ["explore"]):
        return keys[1] in step["cards"] or (keys[0] != "cards" and not step["number"])
    if not step["path"] or not f"{path}.".startswith(f"{step['path']}."):
        return False
    part = path.removeprefix(step["path"])
    return not part or part.startswith(".success" if step["success"] else ".failure")
