"""Finding a game worth replaying: one lost at some point, on some terrain, or to some cause."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sim7c
from sim7c.workbench.jobs import Job, Task
from sim7c.workbench.questions import Questions
from sim7c.workbench.state import Edits

Row = dict[str, Any]

_MOST_REPLAYED = 40  # in the search for a cause


class Found(NamedTuple):
    """A game, the step to show first, and why it was chosen."""

    game: int
    step: int
    why: str


def search(questions: Questions, edits: Edits, **wanted: Any) -> Task:
    """Return the task that finds a game by one of `actions`, `site` and `cause`."""

    def work(job: Job) -> Found:
        games = questions.games(edits, job)
        lost = games[games["outcome"].astype(str).str.startswith("lost")]
        if "cause" in wanted:
            return _struck_by(wanted["cause"], lost, games, lambda game: questions.replay(edits, game).work(job))
        if "site" in wanted:
            lost, why = lost[lost["site"] == wanted["site"]], f"This game is lost on terrain {wanted['site']}."
        else:
            lost = lost.iloc[(lost["actions"].astype(int) - wanted["actions"]).abs().argsort(kind="stable")]
            why = f"Of the games that are lost, this one ends nearest to action {wanted['actions']}."
        if lost.empty:
            return Found(0, 0, "None of the games played is lost there, so this is the first game.")
        return Found(int(lost["game"].iloc[0]), int(lost["actions"].iloc[0]), why)

    return Task((questions.basis(edits), repr(wanted)), "Finding a game", work, digest=lambda found: found)


def _struck_by(cause: Row, lost: Any, games: Any, replay: Callable[[int], sim7c.ReplayResult]) -> Found:
    """Try the games that are lost in the cause's own action, then other lost games, and then any."""
    in_it = [f"{cause['path']}.".startswith(f"{action}.") for action in lost["action"].astype(str)]
    numbers = list(dict.fromkeys([*lost["game"].loc[in_it], *lost["game"], *games["game"]]))
    for game in map(int, numbers[:_MOST_REPLAYED]):
        result = replay(game)
        if steps := [step["number"] for step in result.steps if _strikes(cause["path"], step)]:
            ending = "is lost" if result.outcome.startswith("lost") else "is not lost"
            return Found(game, steps[-1], f"Here the party meets {cause['name']} ({cause['text']}). The game {ending}.")
    return Found(int(numbers[0]), 0, f"None of {min(len(numbers), _MOST_REPLAYED)} games shows {cause['name']}.")


def _strikes(path: str, step: Row) -> bool:
    """Whether the step takes the action of this path, with the result that the path is part of; or meets its card."""
    keys = path.replace('"', "").split(".")
    if keys[2:3] not in (["actions"], ["explore"]):
        return keys[1] in step["cards"] or (keys[0] != "cards" and not step["number"])
    if not step["path"] or not f"{path}.".startswith(f"{step['path']}."):
        return False
    part = path.removeprefix(step["path"])
    return not part or part.startswith(".success" if step["success"] else ".failure")
