"""The functions `sim7c.cards` and `sim7c.prices`, which both report what each card is worth to the party."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack

from sim7c.cancellation import cancellable
from sim7c.content.scenario import ScenarioLike
from sim7c.report import Document, Finding, Outputs, Row, TextTable
from sim7c.runner import Budget, CellKey, CellSpec, PlayOptions, with_play_options
from sim7c.studies.cards import prices_wording, wording
from sim7c.studies.cards.actions import DifficultyRow, measure_actions
from sim7c.studies.cards.detours import PrizeRow, describe_prizes, measure_prizes
from sim7c.studies.cards.grounds import GroundRow, measure_grounds
from sim7c.studies.cards.prices import PriceRow, price_list
from sim7c.studies.cards.subjects import PRICED_KINDS, Subject, asked_about, matching_ids, subjects_of
from sim7c.studies.cards.synergies import PairRow, measure_pairs
from sim7c.studies.cards.valuation import LEADERS, CardRow, Trial, Valuation
from sim7c.studies.common import MarginRow, Margins, StudyResult, StudySession, WinRateRow, WinRates, scale_named, table

# The default numbers of games for measuring a card's worth, a change of its cost, and an action's difficulty. A search
# for a margin plays that many at each level of handicap (strain) that it tries.
_WORTH_GAMES = {WinRates.name: 3000, Margins.name: 1000}
_COST_GAMES = {WinRates.name: 2000, Margins.name: 1000}
_ACTION_GAMES = {WinRates.name: 1000, Margins.name: 500}
_FIRST_LOOK_GAMES = {WinRates.name: 500, Margins.name: 250}  # the default games for a card that does not stand out
_DEAD_GAMES = 1000  # the default number of games for a card that seems to be useless
# About this many edited versions of the game are played for each card. It is used to estimate a study's size.
_VARIANTS_PER_CARD = 3


@dataclass(frozen=True, kw_only=True, eq=False)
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


@dataclass(frozen=True, kw_only=True)
class PricedCellRow(Row):
    """The result of one cell (player count, mode and agent) with no card edited, as `prices` reports it.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    `typical` is the median worth, in cards, of one copy of a card that has a cost.
    """

    unchanged: WinRateRow | MarginRow
    typical: float | None


@dataclass(frozen=True, kw_only=True, eq=False)
class PricesResult(StudyResult):
    """The result of `prices`.

    Attributes:
        cards: Each card's worth, cost and fair cost. This is the main table.
        pairs: The strongest synergies and redundancies.
        cells: The margin of each unchanged cell, and the worth of its typical card.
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
    scale: str = "win-rate",
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> CardsResult:
    """Find what each card that can be held, each character, each action and each hunting ground is worth.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        only: IDs or glob patterns of the cards and characters to value. By default they are those of your own files,
            or all of them if your files have none.
        built_in: Whether to value the built-in cards and characters beside your own.
        scale: "win-rate", or "margin" to give the figures and read `precision` in points of margin.
        out: One or more files to save the result to.
        **options: The shared options; see docs/api.md. With `games` or `precision`, every variant is played to that
            budget. By default a worth gets 500 games, and up to 3,000 if it leads or may be flagged. Only the changes
            of cost and the actions that matter most are played, with up to 2,000 and 1,000 games. For margins these
            defaults are 250, 1,000, 1,000 and 500 games at each strain.

    Returns:
        The worth of the cards and characters, the difficulty of the actions, and the yield of the hunting grounds.

    Example:
        >>> result = sim7c.cards("dark-chest", only="ash-staff", games=100)
        >>> list(result.summary["card"]), list(result.tables)
        (['ash-staff'], ['cards', 'actions', 'grounds', 'cells'])
    """
    with StudySession("cards", options, default_games=_WORTH_GAMES, scale=scale) as session:
        chosen, cells = _start(session, scenario, only, out, built_in=built_in)
        measuring, screen = session.scale_type(session.runner), _is_default(session)
        card_rows, prize_rows, action_rows, ground_rows, cell_rows = [], [], [], [], []
        for cell, in_the_box in session.progress.each(cells):
            # Measure the hunting grounds before the cards, so that valuing the cards can reuse these games from the
            # cache.
            ground_rows += measure_grounds(cell, chosen, session.runner, measuring.cost(session.budget))
            valuation = Valuation(cell, asked_about(in_the_box, chosen, built_in=built_in), measuring)
            cell_rows.append(valuation.play_baselines(session.budget, _first_look(session, session.budget)))
            for_worth, for_costs, for_actions = (
                _budget(session, valuation, defaults) for defaults in (_WORTH_GAMES, _COST_GAMES, _ACTION_GAMES)
            )
            valuation.play_worths(met := valuation.met_subjects(), _first_look(session, for_worth))
            if screen:
                valuation.confirm_leaders(for_worth)
            valuation.confirm_dead_cards(_games_for_dead_cards(session, len(met)))
            characters = [subject for subject in met if subject.kind == "character"]
            valuation.play([Trial(subject.base, valuation.unchanged) for subject in characters], for_costs)
            priced = _costs_that_matter(valuation, met) if screen else met
            repriced = [
                Trial(card.repriced(step), card.at_table, card.on_the_map) for card in priced for step in (1, -1)
            ]
            valuation.play(repriced, for_costs)
            action_rows += measure_actions(valuation, chosen, for_actions, screen=screen)
            card_rows += valuation.card_rows()
            prize_rows += measure_prizes(valuation, for_worth)
        return session.finish(
            CardsResult,
            precise=[*(row.worth for row in card_rows), *(row.difficulty for row in action_rows)],
            cards=card_rows,
            prizes=prize_rows or None,
            actions=action_rows,
            grounds=ground_rows,
            cells=cell_rows,
            scale=measuring.name,
        )


@with_play_options(players=1, mode="normal")
def prices(
    scenario: ScenarioLike,
    *,
    only: str | Iterable[str] = (),
    built_in: bool = False,
    pairs: bool = False,
    out: Outputs = None,
    **options: Unpack[PlayOptions],
) -> PricesResult:
    """Find what each Skill card, Advanced Skill and found item is worth in cards to spare, and if its cost is fair.

    A card's `worth` is the same figure that `cards` reports as `worth_cards` on the scale of margins, given the same
    number of games.

    Args:
        scenario: A built-in curse's name, a file, or a `Scenario`.
        only: IDs or glob patterns of the cards to price. By default they are those of your own files, or all of them
            if your files have none. The typical card that they are judged against is the same in every case.
        built_in: Whether to price the built-in cards beside your own.
        pairs: Whether to look for synergies and redundancies between two cards.
        out: One or more files to save the result to.
        **options: The shared options; see docs/api.md. Here `games` is the number at each strain, and `precision` is in
            points of margin. By default a card gets 250 games, and 1,000 if it leads or seems mispriced.

    Returns:
        The price list, and the pairs of cards that interact most.

    Example:
        >>> result = sim7c.prices("first-island", games=20)
        >>> list(result.tables)
        ['cards', 'pairs', 'cells']
    """
    with StudySession("prices", options, default_games=_WORTH_GAMES, scale=Margins.name) as session:
        chosen, cells = _start(session, scenario, only, out, built_in=built_in, pairs=pairs)
        scale, card_rows, pair_rows, cell_rows = Margins(session.runner), [], [], []
        first_look = _first_look(session, session.budget)
        for cell, in_the_box in session.progress.each(cells):
            priced = [subject for subject in in_the_box if subject.kind in PRICED_KINDS]
            valuation = Valuation(cell, asked_about(priced, chosen, built_in=built_in), scale)
            unchanged = valuation.play_baselines(session.budget, first_look)
            rows, typical = price_list(valuation, priced, scale, session.budget, first_look)
            card_rows += rows
            pair_rows += measure_pairs(rows, scale, scale.fixed_games(session.budget)) if pairs else []
            cell_rows.append(PricedCellRow(unchanged=unchanged, typical=typical))
        precise = [row.unchanged.estimate for row in cell_rows]
        return session.finish(PricesResult, precise=precise, cards=card_rows, pairs=pair_rows, cells=cell_rows)


def _start(
    session: StudySession,
    scenario: ScenarioLike,
    only: str | Iterable[str],
    out: Outputs,
    *,
    built_in: bool,
    **settings: object,
) -> tuple[set[str] | None, list[tuple[CellSpec, list[Subject]]]]:
    """Load the scenario and start the study's session.

    Returns the IDs that `only` matches, and each cell (player count, mode and agent) with all the cards and characters
    that can be valued in it.
    """
    cells = session.cells([loaded := session.load(scenario)])
    chosen = matching_ids(loaded.content, only)
    with_subjects = [(cell, cancellable(partial(subjects_of, cell, None))) for cell in cells]
    asked = [asked_about(subjects, chosen, built_in=built_in) for _, subjects in with_subjects]
    settings |= {"only": sorted(chosen or ()), "built_in": built_in, "screened": _is_default(session)}
    variants = sum(_VARIANTS_PER_CARD * (1 + len(subjects)) for subjects in asked)
    session.start(cells, out, StudyResult.ENDINGS, variants=variants, **settings)
    return chosen, with_subjects


def _is_default(session: StudySession) -> bool:
    """Return whether the user gave no budget, so that the study may spend its games where they matter most."""
    return session.options["games"] is None and session.options["precision"] is None


def _budget(session: StudySession, valuation: Valuation, default_games: dict[str, int]) -> Budget:
    """Return how many games to play: the `games` or `precision` that the user gave, or else a default number.

    `default_games` has one number for measuring win rates and one for measuring margins. With the default, a comparison
    may stop before it has played them all.
    """
    if not _is_default(session):
        return session.budget
    return valuation.scale.stopping_early(Budget(default_games[valuation.scale.name]), valuation.unchanged)


def _first_look(session: StudySession, budget: Budget) -> Budget:
    """Return the part of a budget that every card gets. If the user gave the budget, that is all of it."""
    return replace(budget, games=_FIRST_LOOK_GAMES[session.scale_type.name]) if _is_default(session) else budget


def _games_for_dead_cards(session: StudySession, cards_valued: int) -> int:
    """Return the games that a card must have played before it is called dead. They are fewer among many cards."""
    is_screened = _is_default(session) and cards_valued > LEADERS
    return min(session.budget.games, _DEAD_GAMES if is_screened else _WORTH_GAMES[session.scale_type.name])


def _costs_that_matter(valuation: Valuation, subjects: list[Subject]) -> list[Subject]:
    """Return the cards whose costs are paid most often, and every dominant card."""
    with_costs = [subject for subject in subjects if subject.cost is not None]
    with_costs.sort(key=valuation.times_paid, reverse=True)
    dominant = {row.subject.card for row in valuation.card_rows() if row.flag == "dominant"}
    return [subject for place, subject in enumerate(with_costs) if place < LEADERS or subject.card in dominant]
