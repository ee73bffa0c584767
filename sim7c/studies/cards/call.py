"""The functions `sim7c.cards` and `sim7c.prices`, which both report what each card is worth to the party."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import ScenarioLike
from sim7c.report import Document, Finding, Row, TextTable
from sim7c.runner import Budget, CellKey, CellSpec, ScaledOptions, StudyOptions, with_play_options
from sim7c.studies.cards import prices_wording, wording
from sim7c.studies.cards.actions import DifficultyRow, measure_actions
from sim7c.studies.cards.detours import PrizeRow, describe_prizes, measure_prizes
from sim7c.studies.cards.grounds import GroundRow, measure_grounds
from sim7c.studies.cards.prices import PriceRow, price_list
from sim7c.studies.cards.rough_margins import RoughMargins
from sim7c.studies.cards.subjects import PRICED_KINDS, Subject, asked_about, detailed, matching_ids, subjects_of
from sim7c.studies.cards.synergies import PairRow, measure_pairs
from sim7c.studies.cards.valuation import LEADERS, CardRow, Trial, Valuation
from sim7c.studies.common import (
    MarginRow,
    Margins,
    Scale,
    StudyResult,
    StudySession,
    WinRateRow,
    WinRates,
    scale_named,
    table,
)
from sim7c.studies.common.rounds import has_default_budget

# Measurements are made in rounds. By default, these are the total games that a measurement has after each round. Every
# measurement plays the first round, but only those with the largest effects play the last. In the last round, a margin
# (the handicap that gives a 50% win rate) needs the listed number of games at each of several handicaps, or five times
# as many games at a single handicap.
_ROUND_GAMES = {WinRates.name: (160, 600, 2700), Margins.name: (200, 500, 900)}
_DEFAULT_GAMES = {scale: games[-1] for scale, games in _ROUND_GAMES.items()}
# Cards are also played with their cost raised and lowered by 1. If there are many cards, by default this is done only
# for overpowered cards and for this many of the cards whose cost is paid most often.
_COSTS_PLAYED = 4
# About this many edited versions of the game are played for each card. It is used to estimate a study's size.
_VARIANTS_PER_CARD = 3


class CardsResult(StudyResult):
    """The result of `cards`.

    Attributes:
        cards: What each card and character is worth. This is the main table.
        prizes: The worth of each card that the party could fetch but does not on its chosen way through the curse, or
            None if there is no such card.
        actions: How much difficulty each action adds.
        grounds: What each hunting ground gives the deck.
        cells: The win rate or margin of each cell (player count, mode and agent) with no card edited.
        scale: "win-rate" or "margin".
    """

    cards: list[CardRow] = table()
    actions: list[DifficultyRow] = table()
    grounds: list[GroundRow] = table()
    cells: list[WinRateRow | MarginRow] = table()
    prizes: list[PrizeRow] | None = table()
    scale: str

    def _describe(self) -> Document:
        scale = scale_named(self.scale)

        def describe(cell: CellKey) -> Iterator[Finding | TextTable]:
            yield from wording.describe_cards([row for row in self.cards if row.cell == cell], scale)
            yield from describe_prizes([row for row in self.prizes or () if row.cell == cell], scale)
            yield from wording.describe_actions([row for row in self.actions if row.cell == cell], scale)
            yield from wording.describe_grounds([row for row in self.grounds if row.cell == cell])

        hints = scale.hints(row.win_rate.value for row in self.cells)
        return wording.cell_document(f"{self.title}: what the cards are worth", self.cells, describe, hints)


class PricedCellRow(Row):
    """The result of one cell (player count, mode and agent) with no card edited, as `prices` reports it.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    `typical` is the worth, in cards, of one copy of the typical card that has a cost.
    """

    unchanged: WinRateRow | MarginRow
    typical: float | None


class PricesResult(StudyResult):
    """The result of `prices`.

    Attributes:
        cards: Each card's worth, cost and fair cost. This is the main table.
        pairs: The strongest synergies and redundancies.
        cells: For each player count, mode and agent, the margin with no card edited and the worth of the typical card.
    """

    cards: list[PriceRow] = table()
    pairs: list[PairRow] = table()
    cells: list[PricedCellRow] = table()

    def _describe(self) -> Document:
        typical = {row.unchanged.cell: row.typical for row in self.cells}

        def describe(cell: CellKey) -> Iterator[Finding | TextTable]:
            yield from prices_wording.describe_prices([row for row in self.cards if row.cell == cell], typical[cell])
            yield from prices_wording.describe_pairs([row for row in self.pairs if row.cell == cell])

        return wording.cell_document(f"{self.title}: a price list", [row.unchanged for row in self.cells], describe)


@with_play_options(players=1, mode="normal")
def cards(
    scenario: ScenarioLike,
    *,
    only: str | Iterable[str] = (),
    built_in: bool = False,
    **options: Unpack[ScaledOptions],
) -> CardsResult:
    """Find what each card that can be held, each character, each action and each hunting ground is worth.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        only: IDs or glob patterns of the cards and characters to value. By default they are those of your own files,
            or all of them if your files have none.
        built_in: Whether to value the built-in cards and characters beside your own.
        **options: The shared options, such as `out`; see docs/api.md. `scale` says what to measure: `win-rate` or
            `margin`. With `games` or `precision`, every edited game is played to that budget. By default each
            measurement gets 160 games. The most valuable cards, and those that may be flagged, get up to 2,700 (4,500
            for margins). Also by default, only the most important changes of cost and the most important actions are
            played.

    Returns:
        The worth of the cards and characters, the difficulty of the actions, and the yield of the hunting grounds.

    Example:
        >>> result = sim7c.cards("dark-chest", only="ash-staff", games=100)
        >>> list(result.summary["card"]), list(result.tables)
        (['ash-staff'], ['cards', 'actions', 'grounds', 'cells'])
    """
    with StudySession("cards", options, default_games=_DEFAULT_GAMES) as session:
        chosen, cells = _start(session, scenario, only, built_in=built_in)
        card_rows, prize_rows, action_rows, ground_rows, cell_rows = [], [], [], [], []
        for cell, in_the_box in session.progress.each(cells):
            budgets, measuring = _budgets(session), _scale(session, cell)
            # Measure the hunting grounds before the cards. That plays the unedited games with their logs, and valuing
            # the cards can then take the same games from the cache.
            measure_grounds(cell, chosen, session.runner, measuring.cost(budgets[0]))
            valuation = Valuation(cell, asked_about(in_the_box, chosen, built_in=built_in), measuring, budgets)
            cell_rows.append(measuring.row(valuation.unchanged))
            card_rows += _value_cards(valuation)
            action_rows += measure_actions(valuation, chosen)
            prize_rows += measure_prizes(valuation)
            ground_rows += measure_grounds(cell, chosen, session.runner, measuring.cost(budgets[:2][-1]))
        return session.finish(
            CardsResult,
            precise=[*(row.worth for row in card_rows), *(row.difficulty for row in action_rows)],
            cards=card_rows,
            prizes=prize_rows or None,
            actions=action_rows,
            grounds=ground_rows,
            cells=cell_rows,
            scale=session.scale_type.name,
        )


@with_play_options(players=1, mode="normal")
def prices(
    scenario: ScenarioLike,
    *,
    only: str | Iterable[str] = (),
    built_in: bool = False,
    pairs: bool = False,
    **options: Unpack[StudyOptions],
) -> PricesResult:
    """Find what each Skill card, Advanced Skill and found item is worth in cards to spare, and if its cost is fair.

    A card's `worth` is the same figure that `cards` reports as `worth_cards` on the scale of margins, given the same
    number of games.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        only: IDs or glob patterns of the cards to price. By default they are those of your own files, or all of them
            if your files have none. The typical card that they are compared with is the same in every case.
        built_in: Whether to price the built-in cards beside your own.
        pairs: Whether to look for synergies and redundancies between two cards.
        **options: The shared options, such as `out`; see docs/api.md. Here `games` is the number at each handicap that
            is tried, and `precision` is in points of margin. By default a card gets 200 games, and about 4,500 if it is
            among the most valuable or seems mispriced.

    Returns:
        The price list, and the pairs of cards that interact most.

    Example:
        >>> result = sim7c.prices("first-island", games=20)
        >>> list(result.tables)
        ['cards', 'pairs', 'cells']
    """
    with StudySession("prices", ScaledOptions(**options, scale=Margins.name), default_games=_DEFAULT_GAMES) as session:
        chosen, cells = _start(session, scenario, only, built_in=built_in, pairs=pairs)
        card_rows, pair_rows, cell_rows = [], [], []
        for cell, in_the_box in session.progress.each(cells):
            priced, scale = [subject for subject in in_the_box if subject.kind in PRICED_KINDS], _scale(session, cell)
            assert isinstance(scale, Margins)
            valuation = Valuation(cell, asked_about(priced, chosen, built_in=built_in), scale, _budgets(session))
            unchanged = scale.row(valuation.unchanged)
            so_far = [PricedCellRow(unchanged=unchanged, typical=None)]
            session.progress.publish("cells", cell.key, partial(list, so_far))
            rows, typical = price_list(valuation, priced, scale)
            card_rows += rows
            if pairs:
                pair_rows += measure_pairs(rows, Margins(session.runner), scale.fixed_games(session.budget))
            cell_rows.append(PricedCellRow(unchanged=unchanged, typical=typical))
        precise = [row.unchanged.estimate for row in cell_rows]
        return session.finish(PricesResult, precise=precise, cards=card_rows, pairs=pair_rows, cells=cell_rows)


def _start(
    session: StudySession,
    scenario: ScenarioLike,
    only: str | Iterable[str],
    *,
    built_in: bool,
    **settings: Any,
) -> tuple[set[str] | None, list[tuple[CellSpec, list[Subject]]]]:
    """Load the scenario and start the study's session.

    Returns the IDs that `only` matches, and each cell (player count, mode and agent) with all the cards and characters
    that can be valued in it.
    """
    cells = session.cells([loaded := session.load(scenario)])
    chosen = matching_ids(loaded.content, only)
    with_subjects = [(cell, cancellable(subjects_of, cell, None)) for cell in cells]
    asked = [asked_about(subjects, chosen, built_in=built_in) for _, subjects in with_subjects]
    settings |= {"only": sorted(chosen or ()), "built_in": built_in, "screened": has_default_budget(session)}
    variants = sum(_VARIANTS_PER_CARD * (1 + len(subjects)) for subjects in asked)
    session.start(cells, variants=variants, **settings)
    return chosen, with_subjects


def _budgets(session: StudySession) -> list[Budget]:
    """Return the total games that a measurement has after each round. If the user set a budget, there is one round."""
    default = list(map(Budget, _ROUND_GAMES[session.scale_type.name]))
    return default if has_default_budget(session) else [session.budget]


def _scale(session: StudySession, cell: CellSpec) -> Scale:
    """Return the object that measures win rates or margins for one player count, mode and agent.

    Unless the user gave a number of games, it estimates margins roughly in all rounds of games but the last.
    """
    if has_default_budget(session) and session.scale_type is Margins:
        return RoughMargins(session.runner, detailed(cell), session.budget.games)
    return session.scale_type(session.runner)


def _value_cards(valuation: Valuation) -> list[CardRow]:
    """Return a row for each card and character, and send the rows so far in progress updates.

    This measures what each is worth, what raising or lowering its cost does, and what adding a character to the party
    does.
    """

    def shown_rows() -> list[CardRow]:
        rows = valuation.card_rows()
        valuation.scale.runner.progress.publish("cards", valuation.cell.key, lambda: (row for row in rows if row.games))
        return rows

    def after_batch(subjects: Sequence[Subject]) -> None:
        valuation.confirm_dead_cards(subjects)
        shown_rows()

    valuation.play_worths(after_batch)
    valuation.rounds.settle(lambda: valuation.leading_trials(shown_rows()))
    played = [row for row in valuation.card_rows() if row.games]
    is_screened = len(valuation.rounds.budgets) > 1 and len(played) > LEADERS
    valuation.confirm_dead_cards(() if is_screened else valuation.subjects, _DEFAULT_GAMES[valuation.scale.name])
    seats = [Trial(row.subject.base, valuation.unchanged) for row in played if row.subject.kind == "character"]
    costly = [row for row in played if row.subject.cost is not None]
    if is_screened:
        costly.sort(key=lambda row: -valuation.times_paid(row.subject))
        costly = [row for place, row in enumerate(costly) if place < _COSTS_PLAYED or row.flag == "dominant"]
    repriced = [
        Trial(variant, row.subject.at_table, row.subject.on_the_map)
        for row in costly
        for variant in map(row.subject.repriced, (1, -1))
        if variant
    ]
    valuation.rounds.reach([*seats, *repriced], 2)
    return shown_rows()
