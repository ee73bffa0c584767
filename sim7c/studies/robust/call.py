"""`sim7c.robust`: which conclusions hold whatever the assumed values really are, and which of those values matter.

An assumed value is a number or rule of the real game that is not public and had to be guessed.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise, starmap
from typing import Any, Unpack

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.report import Document
from sim7c.runner import (
    Budget,
    CellSpec,
    Names,
    PlayOptions,
    ScaledOptions,
    Scenarios,
    Variant,
    grid,
    names,
    texts,
    whole_number,
    with_play_options,
)
from sim7c.studies.common import Scale, StudyResult, StudySession, WinRates, scale_named, table
from sim7c.studies.common.rounds import Rounds, has_default_budget
from sim7c.studies.difficulty.knowledge import LADDER
from sim7c.studies.robust import wording
from sim7c.studies.robust.conclusions import (
    ConclusionRow,
    PlausibleRateRow,
    Played,
    Setting,
    compared_settings,
    conclusion_rows,
    range_row,
)
from sim7c.studies.robust.screening import SwingRow, swing_rows
from sim7c.studies.robust.sobol import FactorRow, factor_rows
from sim7c.studies.robust.worlds import Worlds, sample_worlds
from sim7c.words import counted, joined

DEFAULT_GAMES = 400  # for each curse, player count and mode, in each sampled version of the game
DEFAULT_WORLDS = 128
_REPORT_WORLDS = 64
_FEWEST_WORLDS = 16
# About this many guessed values get a Sobol index. This number is used to estimate how many games the study will play.
_TYPICAL_FACTORS = 8
# Each sampled version of the game is played in rounds of ever more games. By default, its full number of games is
# divided by these numbers to give the total after each round.
_DIVISORS = (4, 2, 1)
_VARIANTS_AT_ONCE = 16
_DEFAULT_MODES = "normal,easy,prodigy,hardcore"


class RobustResult(StudyResult):
    """The result of `robust`.

    An assumed value is a number or rule of the real game that is not public and had to be guessed. A plausible game has
    a sampled value for each of them.

    Attributes:
        conclusions: How often each comparison of two modes, player counts, curses or versions comes out the same way.
        rates: The range of the win rate or margin of each player count and mode over the plausible games.
        factors: The Sobol indices of the assumptions.
        cards: How far each card's assumed values can move the result, starting with the card whose real values are most
            worth typing in.
        scale: "win-rate" or "margin".
        worlds: The number of plausible games that were sampled.
        agents: The agents, of which each plausible game has one.
        assumed: The number of assumed values that were varied.
    """

    conclusions: list[ConclusionRow] = table()
    rates: list[PlausibleRateRow] = table()
    factors: list[FactorRow] = table()
    cards: list[SwingRow] = table()
    scale: str
    worlds: int
    agents: list[str]
    assumed: int

    def _describe(self) -> Document:
        scale, agents = scale_named(self.scale), "agents" if len(self.agents) > 1 else "agent"
        sample = f"over {counted(self.assumed, 'assumed value')} and the {agents} {joined(self.agents)}"
        findings = [
            *wording.range_findings(self.rates, f"{self.worlds:,} were played, {sample}.", scale),
            *wording.conclusion_findings(self.conclusions),
            *wording.importance_findings(self.factors, self.cards, scale.noun),
        ]
        tables = [
            wording.conclusion_table(self.conclusions, scale.noun),
            wording.range_table(self.rates, scale),
            wording.factor_table(self.factors, wording.setting_name(self.rates[0], self.rates), scale.noun),
            wording.swing_table(self.cards, scale),
        ]
        return Document(
            f"{self.title}: what survives the assumptions", findings, [text for text in tables if text.rows]
        )


@with_play_options(agent=None)
def robust(
    scenarios: Scenarios,
    *,
    change: str | Iterable[str] = (),
    worlds: int = DEFAULT_WORLDS,
    conclusions_only: bool = False,
    **options: Unpack[ScaledOptions],
) -> RobustResult:
    """Find which conclusions hold whatever the assumed values really are, and which of those values matter most.

    The study samples plausible games, each with its own assumed values and its own agent. In each of them it compares
    the modes, the player counts and the scenarios.

    An assumed value is a number or rule of the real game that is not public and had to be guessed.

    Args:
        scenarios: One or more built-in curses' names, files or `Scenario` objects.
        change: Overrides such as `rules.skill_hand=4`. The game with them is compared with the game without them.
        worlds: The number of plausible games to sample, which must be a power of two.
        conclusions_only: Leave out the Sobol indices and the ranking of the cards whose real values are most worth
            typing in, which are most of the work. Both are for the first player count and mode only.
        **options: The shared options, such as `out`; see docs/api.md. `scale` says what to measure: `win-rate` or
            `margin`. `games` and `precision` apply to one player count and mode in one plausible game, which by default
            plays 100 games, and up to 400 while a comparison is too close to call. `agent` lists the agents to sample,
            which by default are novice, steady and expert.

    Returns:
        The conclusions, the range of the result for each player count and mode, and the assumptions that matter.

    Example:
        >>> result = sim7c.robust("dark-chest", mode="normal,easy", worlds=16, games=10, conclusions_only=True)
        >>> list(result.summary["about"]), list(result.tables["rates"]["mode"])
        (['mode'], ['normal', 'easy'])
    """
    if whole_number("worlds", worlds, _FEWEST_WORLDS, limits.WORLDS) & (worlds - 1):
        raise InputError(f"worlds: must be a power of two, such as 64, 128 or 256, not {worlds}")
    with StudySession("robust", options, default_games=DEFAULT_GAMES) as session:
        if not (loaded := session.load_all(scenarios)):
            raise InputError("robust: no scenario is given")
        changes, games = texts(change), session.scale_type.fixed_games(session.budget)
        cells, agents = _cells_and_agents(loaded, options, options["agent"])
        sample = cancellable(sample_worlds, cells, agents, changes, count=worlds, games=games, seed=session.seed)
        variants = worlds * len(cells) * (2 if changes else 1) + (
            0 if conclusions_only else _TYPICAL_FACTORS * worlds // 2
        )
        measuring = session.start(cells, variants=variants, worlds=worlds, change=changes, agents=agents)
        screened = has_default_budget(session)
        fields = _play(cells, sample, measuring, changes, screened=screened, conclusions_only=conclusions_only)
        return session.finish(RobustResult, **fields)


def robustness(session: StudySession, scenarios: Sequence[Scenario]) -> RobustResult:
    """Run a small robustness study of win rates within an API call that has already started, as `report --robust` does.

    It samples 64 plausible versions of the game, each played by a novice, steady or expert agent, and plays at most 400
    games for each player count and mode in each. The modes and player counts are those in `session.options`. The result
    counts only the games and the time of this study.
    """
    cells, agents = _cells_and_agents(scenarios, session.options, None)
    games = min(session.budget.games, DEFAULT_GAMES)
    sample = cancellable(sample_worlds, cells, agents, (), count=_REPORT_WORLDS, games=games, seed=session.seed)
    before, fields = (
        session.totals(),
        _play(cells, sample, WinRates(session.runner), screened=has_default_budget(session)),
    )
    fields |= {name: total - before[name] for name, total in session.totals().items()}
    return session.result(RobustResult, precision=None, precision_reached=True, **fields)


def _cells_and_agents(
    scenarios: Sequence[Scenario], options: PlayOptions, agent: Names | None
) -> tuple[list[CellSpec], list[str]]:
    """Return the combinations of curse, player count and mode to compare, and the agents to sample from."""
    use_default_modes = options["mode"] is None and not any(scenario.position for scenario in scenarios)
    modes = _DEFAULT_MODES if use_default_modes else options["mode"]
    ladder = [name for name in LADDER if name in scenarios[0].content.agents]
    agents = names("agent", ladder if agent is None else agent)
    cells = cancellable(grid, scenarios, players=options["players"], modes=modes, agents=agents)
    return [cell for cell in cells if cell.agent == ("steady" if "steady" in agents else agents[0])], agents


def _play(
    cells: Sequence[CellSpec],
    worlds: Worlds,
    scale: Scale,
    changes: Sequence[str] = (),
    *,
    screened: bool,
    conclusions_only: bool = False,
) -> dict[str, Any]:
    """Play the cells in every world, with and without the `changes`, and return the fields of a `RobustResult`.

    A cell is a curse at one player count, in one mode and with one agent. A world is one plausible version of the game,
    with a sampled value for everything that had to be guessed. With `screened`, fewer games are played for comparisons
    that are already clear, and for ranking the guessed values.
    """
    played = {
        Setting(bool(edits), cell.mode, cell.players, cell.key.curse): worlds.variants(cell, edits)
        for edits in ([(), changes] if changes else [()])
        for cell in cells
    }
    games = worlds.games // 2 if screened else worlds.games  # the games for each test of a guessed value's effect
    fields: dict[str, Any] = {"scale": scale.name, "cards": [], "factors": []}
    for step in scale.runner.progress.each(["worlds"] if conclusions_only else ["worlds", "cards", "factors"]):
        if step == "worlds":
            _play_worlds(played, scale, [worlds.games // divisor for divisor in (_DIVISORS if screened else (1,))])
            fields["conclusions"] = cancellable(conclusion_rows, played, scale)
            fields["rates"] = _range_rows(played, scale)
        elif step == "cards":
            fields["cards"] = swing_rows(cells[0], scale, games)
        else:
            ranked = [row.group for row in fields["cards"]]
            fields["factors"] = factor_rows(cells[0], worlds, ranked, scale, games, screened=screened)
    sampled = {"worlds": len(worlds.picks), "agents": list(worlds.agents), "assumed": len(worlds.edits)}
    return (
        fields | sampled | {"precise": [scale.value(variant) for variants in played.values() for variant in variants]}
    )


def _play_worlds(played: Played, scale: Scale, games: Sequence[int]) -> None:
    """Play each curse, player count and mode in each sampled version of the game, in rounds of these numbers of games.

    Every setup (curse, player count and mode) plays the first round. The first setup also plays the second round,
    because the report opens with its range. Otherwise, two setups play further rounds only while the difference between
    them is not significant.

    A few versions are finished at a time, while their tables are still in memory. The rows so far are sent as progress
    updates.
    """
    rounds, progress = Rounds(list(map(Budget, games)), scale.play), scale.runner.progress
    pairs, first = compared_settings(played), next(iter(played.values()))

    def too_close(worlds: range) -> list[Variant]:
        sides = [(played[one_side][world], played[other][world]) for world in worlds for one_side, other in pairs]
        return [variant for pair in sides if not scale.difference(*pair).significant_sign for variant in pair]

    # The first two sampled versions of the game are played alone, so that the first rows come soon.
    ends = sorted({1, 2, *range(0, len(first), max(_VARIANTS_AT_ONCE // len(played), 1)), len(first)})
    for worlds in progress.each(list(starmap(range, pairwise(ends)))):
        rounds.reach((variants[world] for world in worlds for variants in played.values()), 1)
        rounds.reach((first[world] for world in worlds), 2)
        rounds.settle(partial(too_close, worlds))
        # Show new rows each time that the number of sampled versions played so far doubles.
        if worlds.start.bit_length() < worlds.stop.bit_length():
            so_far = {setting: variants[: worlds.stop] for setting, variants in played.items()}
            progress.publish("conclusions", None, partial(conclusion_rows, so_far, scale))
            progress.publish("rates", None, partial(_range_rows, so_far, scale))


def _range_rows(played: Played, scale: Scale) -> list[PlausibleRateRow]:
    return [range_row(setting, variants, scale) for setting, variants in played.items()]
