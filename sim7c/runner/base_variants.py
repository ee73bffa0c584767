"""Describing one version of the game to play (a variant), and building it for the engine.

A variant is only a recipe: a scenario, a player count, a mode, an agent and a list of edits. Its tables and its agent's
plan are built where its games are played, which may be on a worker of a cluster, and are not built at all if its games
come from the cache or a checkpoint.
"""

import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from cachetools import LRUCache, cached
from numpy.typing import NDArray

from sim7c import limits
from sim7c.cancellation import cancellable, interruptibly
from sim7c.content.language.weights import Agent
from sim7c.content.scenario import Scenario
from sim7c.content.setup import combined_agent, combined_mode
from sim7c.runner.blocks import PlayedBlock, Span
from sim7c.runner.cache import CACHED_GAMES, CachedGames
from sim7c.runner.cells import CellSpec, grid
from sim7c.runner.fingerprints import fingerprint
from sim7c.runner.progress import announce_compiling, progress_columns
from sim7c.runner.properties import unlocked_property
from sim7c.runner.tally import Keep, Tally
from sim7c.tables.build import MODE_LABELS
from sim7c.tables.ways import Way

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

LogReader = Callable[["Cell", NDArray[Any]], Iterable[Hashable]]
"""A function that reads one game's event log, and returns the things to count in `Tally.observed`.

It must be a module's function, or a `partial` of one with plain arguments, so that it can be sent to a cluster.
"""

CELLS_KEPT = 32  # the number of games built for the engine that stay in memory; each takes some megabytes
_SMALLEST_BLOCK = 32
# The settings of a game mode that do not affect an agent's plan.
_UNPLANNED_SETTINGS = {*MODE_LABELS, "revivals", "endless", "start_discards"}


class _GamesKey(NamedTuple):
    """The cache key of one version of the game. Together with the seed, it determines the games' results."""

    tables: Hashable
    plan: Hashable
    added_strain: int
    strained_counter: str


@dataclass(frozen=True)
class BaseVariant:
    """One version of the game to play (a variant): a curse, a player count, a mode, an agent and some edits.

    All variants play the same game numbers, so they can be compared game by game. Two that are equal share one tally
    within a call. Studies use the subclass `Variant`, which searches for the best way if it is given none. That search
    plays `BaseVariant` objects, which never start a search of their own.

    A cell is a curse at one player count, in one mode and with one agent. A way is a plan for getting through a curse:
    which actions the party aims for, in what order and by which paths.

    Attributes:
        cell: The scenario, player count, mode and agent.
        edits: Overrides such as `cards.cliff.actions.climb.cost+=1`, which are applied in order.
        added_strain: This is added to `rules.strain`. Unlike an edit, it needs no new tables or plan.
        weights: If given, these replace the weights of the cell's agent.
        opening: If given, each game starts with this action and target; see `Cell.opening_with`.
        way: If given, the party takes this way. Otherwise `played_way` says which it takes.
        baseline: The cell whose way the party follows. Its agent's whole plan is reused if the edits change only
            numbers such as costs. By default it is `cell`, without the edits. This keeps changes in the agent's plan
            out of the measured effect of an edit.
        replanned: Whether the agent makes a new plan for the edited content in any case.
        shares_normal_plan: Whether the agent reuses its plan for normal mode even in a mode that recovers fewer cards.
        blanked: An optional shortcut for when the last edits only remove one Skill card's effects. It holds that card's
            ID and the earlier edits. The game built for those edits is then adapted, which is quicker than a new plan.
        first_game: The number of the first game. A study sets it to get games that it has not used yet.
        keep: What the variant's tally keeps besides its totals.
        log_reader: If given, the games are played with their events logged, and this function reads each log.
        strained_counter: The name of a deadline counter, if the handicap is a head start on that counter. The strain
            then counts its steps instead of forced discards. A negative head start gives the party more time.
        description: If given, progress updates name the variant by this text. It does not count for equality.
    """

    cell: CellSpec
    edits: tuple[str, ...] = ()
    added_strain: int = 0
    weights: Agent | None = field(default=None, hash=False)
    opening: tuple[int, int] | None = None
    way: Way | None = None
    baseline: CellSpec | None = None
    replanned: bool = False
    shares_normal_plan: bool = False
    blanked: tuple[str, tuple[str, ...]] | None = None
    first_game: int = 0
    keep: Keep = Keep.WINS
    log_reader: LogReader | None = None
    strained_counter: str = ""
    description: str = field(default="", compare=False)

    def edited(self, *edits: str) -> Self:
        """Return a copy with further edits. Of the optional statistics, it records only whether each game was won."""
        blanked = None if edits else self.blanked
        return replace(self, edits=(*self.edits, *edits), blanked=blanked, keep=Keep.WINS, log_reader=None)

    def strained(self, added_strain: int) -> Self:
        """Return a copy with a further handicap: `added_strain` more cards discarded by force for every 100 drawn.

        Unless that is 0, the only optional statistic that the copy records is whether each game was won.
        """
        return replace(self.edited(), added_strain=self.added_strain + added_strain) if added_strain else self

    @property
    def scenario(self) -> Scenario:
        """The scenario with the edits applied. This raises InputError if an edit is not valid."""
        return cancellable(_edited_scenario, self.cell.scenario, self.edits)

    @property
    def edited_cell(self) -> CellSpec:
        """The scenario, player count, mode and agent to play, with the variant's edits applied to the scenario."""
        return self.cell._replace(scenario=self.scenario)

    @property
    def strain(self) -> int:
        """The handicap: the cards discarded by force per 100 drawn, or how far `strained_counter` is advanced."""
        return self.added_strain + (0 if self.strained_counter else self.scenario.content.rules.strain)

    def require_playable(self) -> None:
        """Raise InputError if the edits are not valid, or leave the game without a mode, deck or agent to play with."""
        grid([self.scenario], players=self.cell.players, modes=self.cell.mode, agents=self.cell.agent)

    def unplanned(self) -> "Cell":
        """Return the game built for the engine, with its tables and names but no plan for the agent. This is quick."""
        return cancellable(_unplanned_cell, self)

    def built(self) -> "Cell":
        """Return the game built for the engine, including the agent's plan, so that it is ready to play."""
        return cancellable(_planned_cell, self)

    @property
    def way_holder(self) -> CellSpec:
        """The version of the game for which the party's way through the curse is chosen.

        That is the baseline, unless the edits change what the designer prescribes about the way. Then it is the
        edited game.
        """
        baseline, scenario = self.baseline or self.cell, self.scenario
        if baseline.scenario is scenario or _directions(baseline.scenario) == _directions(scenario):
            return baseline._replace(players=self.cell.players, mode=self.cell.mode, agent=self.cell.agent)
        return self.edited_cell

    @unlocked_property
    def played_way(self) -> Way:
        """The party's way through the map: the given one, or else what the designer has prescribed."""
        return self.way or Way.prescribed(self.scenario)

    @property
    def keeps_a_plan(self) -> bool:
        """Whether the agent reuses its plan for the unedited game, provided that the edits change only numbers."""
        return self._plan_holder is not None

    @unlocked_property
    def _plan_holder(self) -> "BaseVariant | None":
        """The baseline variant whose agent's plan is reused if the edits change only numbers such as costs, or None.

        It is None if a new plan was asked for, if nothing was edited, or if the party never leaves its first terrain.
        """
        holder = self.way_holder
        if self.replanned or holder.scenario.digest == self.scenario.digest or len(self.played_way.terrains) < 2:
            return None
        return BaseVariant(holder, weights=self.weights, way=self.played_way)

    @unlocked_property
    def cache_key(self) -> _GamesKey:
        """All that decides the results of these games, apart from the seed. It ignores how the edits were written."""
        scenario, (_, players, mode, agent) = self.scenario, self.cell
        weights = self.weights or combined_agent(scenario.content, agent)
        kept = self._plan_holder.cell.scenario.digest if self._plan_holder else self.shares_normal_plan
        plan = repr(weights), self.opening, self.played_way.routes, self.played_way.avoid, kept, self.blanked
        counter = self.strained_counter if self.added_strain else ""
        return _GamesKey((scenario.digest, players, mode, agent), plan, self.added_strain, counter)

    @property
    def fingerprint(self) -> str:
        """A text that identifies this version of the game in any process, for checkpoints and clusters."""
        return fingerprint([repr(self.cache_key), self.keep.value, self.log_reader])

    def progress_row(self, tally: Tally) -> dict[str, Any]:
        """Return the row that shows this version's results so far in the `estimates` of a progress update."""
        labels = self.cell.key._asdict() | {"changes": self.edits, "added_strain": self.added_strain}
        described = {"description": self.description} if self.description else {}
        return labels | described | progress_columns("win_rate", tally.win_rate)

    def span(self, seed: int, first: int, count: int, *, with_rows: bool) -> Span:
        """Return the work of playing games `first` to `first + count - 1`, with each game's row if `with_rows`."""
        rows_below = limits.GAMES if with_rows else self.first_game + CACHED_GAMES
        return Span(
            partial(_play_block, self, seed, rows_below),
            first,
            count,
            grain=_SMALLEST_BLOCK,
            with_rows=with_rows,
            prepare=self.built,
            slow=(self.weights or combined_agent(self.scenario.content, self.cell.agent)).rollouts > 0,
            cache=CachedGames((self.cache_key, seed), self.first_game, None if self.log_reader else self.keep),
        )


AnyVariant = TypeVar("AnyVariant", bound=BaseVariant)


def load_engine() -> None:
    """Load the compiled engine. The first call on a machine compiles it, and logs a notice about the wait."""

    def load() -> None:
        from sim7c.engine import games

        games.load_engine(announce_compiling)

    interruptibly(load)


def _play_block(variant: BaseVariant, seed: int, rows_below: int, first: int, count: int) -> PlayedBlock:
    cell, observed, read = variant.built(), Counter[Hashable](), variant.log_reader
    on_log = (lambda log: observed.update(read(cell, log))) if read else None
    block = cell.play(seed, first, count, variant.added_strain, on_log, variant.strained_counter)
    tally = replace(Tally.of(block, first, variant.keep), observed=dict(observed))
    return PlayedBlock(first, tally, *block) if first < rows_below else PlayedBlock(first, tally)


def _directions(scenario: Scenario) -> object:
    """Return what a scenario prescribes about the party's journey: its start, goals and terrains to avoid."""
    curses = [scenario.content.curses[curse] for curse in scenario.curses]
    return scenario.curses, [(curse.start, curse.route, curse.avoid, curse.ways) for curse in curses]


def _scenario_key(scenario: Scenario, edits: tuple[str, ...]) -> Hashable:
    """Identify an edited scenario together with the files that it came from, which its error messages name."""
    return scenario.provenance.shape, scenario.provenance.changes, scenario.name, scenario.digest, edits


@cached(LRUCache(CELLS_KEPT), key=_scenario_key, condition=threading.Condition())
def _edited_scenario(scenario: Scenario, edits: tuple[str, ...]) -> Scenario:
    return scenario.changed(edits)


@cached(
    LRUCache(CELLS_KEPT),
    key=lambda variant: (variant.scenario.digest, variant.cell[1:]),
    condition=threading.Condition(),
)
def _unplanned_cell(variant: BaseVariant) -> "Cell":
    from sim7c.engine.games import Cell

    return Cell(variant.scenario, *variant.cell[1:])


@cached(
    LRUCache(CELLS_KEPT),
    key=lambda variant: (variant.cache_key.tables, variant.cache_key.plan),
    condition=threading.Condition(),
)
def _planned_cell(variant: BaseVariant) -> "Cell":
    from sim7c.engine.blanking import with_blank_card

    if variant.opening:
        return _planned_cell(replace(variant, opening=None)).opening_with(*variant.opening)
    if variant.blanked:
        before = _planned_cell(replace(variant, edits=variant.blanked[1], blanked=None))
        if blank := with_blank_card(before, variant.blanked[0]):
            return blank
    cell = _unplanned_cell(variant).on(variant.played_way)
    cell.weights = variant.weights or cell.weights
    if variant._plan_holder:
        cell = cell.with_plan_of(_planned_cell(variant._plan_holder))
    elif _is_planned_as_normal(cell, {"recovery_penalty"} if variant.shares_normal_plan else set()):
        in_normal_mode = variant.cell._replace(mode="normal")
        in_normal = _planned_cell(replace(variant, cell=in_normal_mode, way=variant.played_way, replanned=True))
        cell = cell.following_plan_of(in_normal)
    cell.prepare()
    return cell


def _is_planned_as_normal(cell: "Cell", ignored: set[str]) -> bool:
    """Return whether a game in a mode other than normal can reuse the agent's plan for normal mode.

    The two modes may differ only in settings that do not affect the plan, and in the settings listed in `ignored`.
    """
    if cell.scenario.position or (normal := combined_mode(cell.scenario.content, "normal")).name == cell.mode:
        return False
    ignored = ignored | _UNPLANNED_SETTINGS
    return cell.settings.model_dump(exclude=ignored) == normal.model_dump(exclude=ignored)
