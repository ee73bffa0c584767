"""Sampling worlds. A *world* is one plausible version of the game: a value for every assumption, and an agent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from json import dumps

import numpy as np
from numpy.typing import NDArray

from sim7c.content import paths
from sim7c.content.assumptions import Assumption
from sim7c.content.standins import assumptions_in_play
from sim7c.errors import InputError
from sim7c.runner import CellSpec, Variant


@dataclass(frozen=True)
class Worlds:
    """A random sample of plausible versions of the game (worlds), made of two independent halves.

    Each world has an agent, and a value for everything that had to be guessed.

    Attributes:
        edits: The overrides that set each varied value, keyed by the value's path and then by its index in `picks`. An
            override is an empty text if the content already has that value.
        agents: The names of the agents, of which each world has one.
        picks: A row for each world. It has the index of the chosen value for each assumption, and then for the agent.
        games: The number of games that each player count and mode plays in each world.
    """

    edits: Mapping[str, Mapping[int, str]]
    agents: Sequence[str]
    picks: NDArray[np.int64]
    games: int

    def variants(self, cell: CellSpec, changes: Sequence[str] = ()) -> list[Variant]:
        """Return one curse, player count and mode in each sampled version of the game (world), with `changes` on top.

        Each world plays different game numbers. The party takes the same path in every world, but the rest of the
        agent's plan is made for that world's values. Sharing one plan among all worlds would be quicker, but would
        lower the win rate by several percentage points.
        """
        own_paths = {assumption.path for assumption in cell.scenario.assumptions}
        own = [(column, edits) for column, (path, edits) in enumerate(self.edits.items()) if path in own_paths]
        return [
            Variant(
                cell._replace(agent=self.agents[picks[-1]]),
                (*filter(None, (edits[picks[column]] for column, edits in own)), *changes),
                replanned=True,
                shares_normal_plan=True,
                first_game=world * self.games,
            )
            for world, picks in enumerate(self.picks.tolist())
        ]

    def crossed(self, columns: list[int]) -> "Worlds":
        """Return the first half of the sample, with some of its values replaced by those of the second half.

        `columns` says which guessed values to replace. Estimating a Sobol index needs such mixed samples.
        """
        first, second = np.split(self.picks.copy(), 2)
        first[:, columns] = second[:, columns]
        return replace(self, picks=first)


def sample_worlds(
    cells: Sequence[CellSpec], agents: Sequence[str], changes: Sequence[str], *, count: int, games: int, seed: int
) -> Worlds:
    """Sample `count` worlds as two Latin hypercubes, so that every plausible value comes up about equally often.

    A world is one plausible version of the game, with a sampled value for everything that had to be guessed.

    Raises:
        InputError: If there is nothing to sample, or if a player count or mode cannot be played with `changes` or at
            either end of the plausible ranges.
    """
    found: dict[str, Assumption] = {}
    for scenario in {cell.scenario.name: cell.scenario for cell in cells}.values():
        own_cells = [cell for cell in cells if cell.scenario is scenario]
        assumed = assumptions_in_play(scenario, [cell.mode for cell in own_cells])
        for end in (0, -1):
            _require_playable(own_cells, [text for assumption in assumed if (text := edit(assumption, end))], changes)
        found |= {assumption.path: assumption for assumption in assumed if len(assumption.plausible) > 1}
    if not found and len(agents) == 1:
        raise InputError("robust: nothing is assumed and there is one agent, so there is nothing to sample")
    sizes = [*(len(assumption.plausible) for assumption in found.values()), len(agents)]
    rng = np.random.default_rng(seed)
    fractions = np.concatenate([_latin_hypercube(count // 2, len(sizes), rng) for _ in range(2)])
    picks = np.asarray(fractions * sizes, np.int64)
    edits = {
        path: {pick: edit(assumption, pick) for pick in set(column)}
        for (path, assumption), column in zip(found.items(), picks.T.tolist(), strict=False)
    }
    return Worlds(edits, agents, picks, games)


def _latin_hypercube(rows: int, columns: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Return random numbers from 0 to 1, such that each column has one in each of `rows` equal parts of that range.

    SciPy has this too, but importing its statistics would delay the study's first figures by most of a second.
    """
    parts = rng.permuted(np.tile(np.arange(rows)[:, None], columns), axis=0)
    return np.asarray((parts + rng.random((rows, columns))) / rows)


def edit(assumption: Assumption, pick: int) -> str:
    """Return the override that gives an assumption its plausible value at index `pick`, or "" if it has that value."""
    if (value := assumption.plausible[pick]) == assumption.value:
        return ""
    if assumption.phrase and isinstance(value, int):
        # An override that is just a number replaces the last number of the effect, which may not be the guessed one.
        # In that case give the whole new text.
        changed = paths.with_amount(assumption.phrase, value)
        value = value if changed == paths.with_number(assumption.phrase, value) else changed
    return f"{assumption.path}={dumps(value, ensure_ascii=False)}"


def _require_playable(cells: Iterable[CellSpec], plausible_edits: Sequence[str], changes: Sequence[str]) -> None:
    """Raise InputError if a set-up cannot be played, blaming either the plausible values or the user's `changes`."""
    for cell in cells:
        try:
            Variant(cell, (*plausible_edits, *changes)).require_playable()
        except InputError as error:
            Variant(cell, tuple(changes)).require_playable()
            raise InputError(f"a value that is marked as plausible cannot be played: {error}") from None
