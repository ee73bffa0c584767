"""Valuing cards and characters: each one's worth is the win rate or margin with its effect minus that without it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.schema import Card
from sim7c.content.paths import dotted
from sim7c.report import CellRow, Row, figure, interval_only
from sim7c.runner import Budget, CellSpec, Labels, Runner, Variant
from sim7c.stats import Z_95, Estimate, Unit, bonferroni_z
from sim7c.studies.cards.subjects import PRICED_KINDS, STORY_KINDS, Subject, detailed
from sim7c.studies.common import Harms, Scale
from sim7c.studies.common.held_ways import holding, on_best_ways
from sim7c.studies.common.rounds import Rounds

SELDOM = 0.02  # a card that is used fewer times than this in an average game counts as hardly ever used
# By default, only this many of the most valuable cards are measured with the full number of games.
LEADERS = 8
# Edits such as making an action free are measured in rounds of ever more games, and ranked by the size of their effect.
# These are the numbers of top-ranked edits that always play a second round, and that may go on to the last round.
_SECOND_ROUND, _EVERY_ROUND = 4, 2
# This many cards are valued together in the first, smallest round of games.
_BATCH = 6
# Every card first plays a few games for a rough worth. About this share of the cards, those that seem most valuable,
# then plays a second and larger round straight away.
_PROMISING_SHARE = 0.15
# A card is flagged as useless ("dead") only after this many games. If it changes the outcome of none of them, it very
# likely adds less than one percentage point to the win rate.
_FEWEST_GAMES_FOR_DEAD = 400
# To be flagged as "dominant" (overpowered), one copy of a card must add at least this much win rate or margin.
_LEAST_DOMINANT_WORTH = {Unit.RATE_DIFFERENCE: 0.05, Unit.MARGIN: 2.0}
# To be flagged as "dominant", a card must also be worth this many times as much as the median useful card.
_DOMINANT_RATIO = 3


class Usage(Row):
    """How many times the copies of a card are kept, crafted and used in an average game."""

    kept: float
    crafted: float
    used: float


class CardRow(CellRow):
    """What one card or character is worth.

    Attributes:
        win_rate: The win rate of the version of the game in which it has its effect.
        worth: The win rate or margin that is lost when all of its copies lose their effect.
        joint: The worth with a Bonferroni interval, so that the intervals of all the cards hold simultaneously.
        cost_up: The change in win rate or margin when the card costs one more.
        cost_down: The change when the card costs one less.
        seated: For a character, the change when they play in the last seat.
        flag: "dominant", "dead" or another of the flags that docs/methods.md lists, or an empty text.
    """

    subject: Subject
    games: int
    win_rate: float
    worth: Estimate = figure()
    joint: Estimate = interval_only()
    cost_up: Estimate
    cost_down: Estimate
    seated: Estimate
    usage: Usage
    flag: str = ""


class Trial(NamedTuple):
    """An edited game (`variant`), and the baseline to compare it with.

    `on_the_map` says that the edit is to something found on the map. Other ways through the curse are then tried too,
    because the edit may have changed which is best.
    """

    variant: Variant
    baseline: Variant
    on_the_map: bool = False

    @classmethod
    def of_worth(cls, subject: Subject) -> "Trial":
        """Return the two games that measure a card's or character's worth: one without its effect, and one with."""
        return cls(subject.blank, subject.base, subject.on_the_map)


class Valuation:
    """Values cards at one player count, mode and agent, by comparing edited games with their baselines.

    Creating it plays the unedited games. The caller chooses what else is played, and a figure whose games were not
    played is reported as not measured.

    Args:
        cell: The scenario, player count, mode and agent.
        subjects: The cards and characters that get a row.
        scale: The object that measures each version of the game, by win rate or by margin.
        budgets: The total number of games for an edit after each round. The unedited game gets the last budget.

    Attributes:
        unchanged: The game without any edit.
        rounds: The rounds that each trial has played.
    """

    def __init__(self, cell: CellSpec, subjects: Sequence[Subject], scale: Scale, budgets: Sequence[Budget]) -> None:
        self.cell, self.subjects, self.scale, self.unchanged = cell, subjects, scale, detailed(cell)
        self._played: dict[tuple[Variant, Variant], tuple[Variant, Variant]] = {}
        self._usages: dict[tuple[str, int], Usage] = {}
        self._on_their_ways = cache(_on_their_ways)
        scale.play([self.unchanged], budgets[-1])
        self.rounds = Rounds[Trial]([*budgets[:-1], self._last_budget(budgets)], self._play)

    def _last_budget(self, budgets: Sequence[Budget]) -> Budget:
        """Return how many games to play in the last and largest round of measuring the cards.

        If the user gave no number of games, an edit with a small effect may stop early.
        """
        return self.scale.stopping_early(budgets[-1], self.unchanged) if len(budgets) > 1 else budgets[-1]

    def _play(self, trials: Sequence[Trial], budget: Budget) -> None:
        """Play each trial's edited game and its baseline, unless the unedited game's own result is not known.

        Other ways through the curse are tried only in the last round, because trying them takes more games than an
        earlier round plays.
        """
        if self.scale.value(self.unchanged).known:
            is_last = budget is self.rounds.budgets[-1]
            pairs = {
                (variant, baseline): self._on_their_ways(variant, baseline, on_the_map=on_the_map and is_last)
                for variant, baseline, on_the_map in trials
                if variant != baseline
            }
            self.scale.play_against(pairs.values(), budget)
            self._played |= pairs

    def held(self, variant: Variant, baseline: Variant) -> Variant:
        """Return an edited game whose party follows the same way through the curse as in its baseline."""
        return variant if variant == baseline else self._on_their_ways(variant, baseline, on_the_map=False)[0]

    def as_played(self, variant: Variant, baseline: Variant) -> tuple[Variant, Variant]:
        """Return an edited game and its baseline as they were played, each with its way through the curse set."""
        return self._played[variant, baseline]

    def play_worths(self, after_batch: Callable[[Sequence[Subject]], None] = lambda batch: None) -> None:
        """Measure roughly what each card and character is worth, by playing with and without its effect.

        The cards are played in batches, starting with the most used cards, and `after_batch` is called with each batch.
        The cards that seem most valuable get a second, larger round of games straight away, while their edited games
        are still in memory.

        A search for a margin builds on earlier searches. The cards that `prices` also values therefore always come
        first, so that both studies give them the same worth.
        """
        batches, worths = list[Sequence[Subject]](), dict[Trial, float]()
        for is_priced in (True, False):
            group = [subject for subject in self.subjects if (subject.kind in PRICED_KINDS) == is_priced]
            group.sort(key=lambda subject: (subject.base.edits, 0 if subject.base.edits else -self.usage(subject).used))
            # The first batch has only one card, so that the first row comes soon.
            starts = [0, *range(1, len(group), _BATCH)] if group else []
            batches += [group[start:end] for start, end in pairwise([*starts, len(group)])]
        for batch in self.scale.runner.progress.each(batches):
            self.scale.play_unstrained([subject.base for subject in batch], self.rounds.budgets[0])
            met = [subject for subject in batch if self.usage(subject).kept or subject.kind not in STORY_KINDS]
            self.rounds.reach(trials := list(map(Trial.of_worth, met)), 1)
            worths |= {trial: worth.value for trial in trials if (worth := -self.difference(*trial[:2])).known}
            promising = sorted(worths, key=worths.__getitem__, reverse=True)[: round(_PROMISING_SHARE * len(worths))]
            self.rounds.reach([trial for trial in trials if trial in promising], 2)
            after_batch(met)

    def confirm_dead_cards(self, subjects: Iterable[Subject], games: int = _FEWEST_GAMES_FOR_DEAD) -> None:
        """Play each of these cards that seems useless until it has this many games, if the budget allows."""
        games = min(self.rounds.budgets[-1].games, games)
        doubtful = [subject for subject in subjects if 0 < self.worth(subject).games < games]
        pairs = [self.as_played(subject.blank, subject.base) for subject in doubtful if self._seems_dead(subject)]
        self.scale.play_against(pairs, Budget(games))

    def leading_trials(self, rows: Sequence[CardRow]) -> list[Trial]:
        """Return the comparisons that deserve more games, given the `rows` of the cards so far, most valuable first.

        They are those of the most valuable cards, and of any card that may turn out to be overpowered or harmful.
        """
        rows = [row for row in rows if row.games]
        doubtful = [*rows[:LEADERS], *(row for row in rows if self._may_be_flagged(row, rows))]
        return [Trial.of_worth(row.subject) for row in doubtful]

    def screen(self, trials: Sequence[Trial], size: Callable[[float], float]) -> None:
        """Measure some edits in rounds of ever more games, keeping only those with the largest effects each time.

        The function `size` turns an edit's difference from its baseline into the number by which the edit is ranked. An
        edit whose difference is not significant after the second round is played no further.
        """

        def leaders(count: int, *, significant: bool) -> list[Trial]:
            changes = {trial: self.difference(*trial[:2]) for trial in trials}
            ranked = sorted(trials, key=lambda trial: largest_first(changes[trial], size))[:count]
            return [trial for trial in ranked if changes[trial].significant_sign or not significant]

        self.rounds.reach(trials, 1)
        self.rounds.settle(lambda: leaders(_SECOND_ROUND, significant=False) + leaders(LEADERS, significant=True), 2)
        self.rounds.settle(lambda: leaders(_EVERY_ROUND, significant=True))

    def times_paid(self, subject: Subject) -> float:
        """Return how often per game a card's cost is paid or, for an Advanced Skill, how often the card is kept."""
        cell, tally = subject.at_table.unplanned(), self.scale.runner.tally(subject.at_table)
        if subject.cost is None or not tally.games:
            return 0.0
        if subject.kind == "advanced":
            designs = [design.id for design in cell.names.designs]
            return int(tally.statistic("designs.kept", len(designs))[designs.index(subject.card)]) / tally.games
        paths, action = Labels.of(cell).actions, dotted(subject.cost_keys[:4])
        return int(tally.statistic("actions.taken", len(paths))[[path == action for path in paths]].sum()) / tally.games

    def on_price_list(self, subject: Subject) -> bool:
        """Return whether `prices` lists a card: a Skill card, an Advanced Skill, or an item that the party finds."""
        return subject.kind in PRICED_KINDS and (subject.kind != "item" or self.usage(subject).kept > 0)

    def usage(self, subject: Subject) -> Usage:
        """Return how often a card or character was kept, crafted and used in the games so far."""
        key = subject.card, self.scale.runner.tally(subject.base).games
        # Cache the counts, because counting needs the game's tables, which may have to be built again.
        if key not in self._usages:
            self._usages[key] = usage_of(subject, self.scale.runner)
        return self._usages[key]

    def difference(self, variant: Variant | None, baseline: Variant, z: float = Z_95) -> Estimate:
        """Return an edited game's measured value minus its baseline's. It is unknown if the pair was not played."""
        if variant and (variant, baseline) in self._played:
            return self.scale.difference(*self.as_played(variant, baseline), z)
        return self.scale.unmeasured

    def worth(self, subject: Subject, z: float = Z_95) -> Estimate:
        """Return the value of the game with a card's or character's effect minus that without it."""
        return -self.difference(subject.blank, subject.base, z)

    def card_rows(self) -> list[CardRow]:
        """Return a row for each card or character that has played any games, starting with the most valuable."""
        z = bonferroni_z(sum((subject.blank, subject.base) in self._played for subject in self.subjects))
        rows = [
            CardRow(
                cell=self.cell.key,
                subject=subject,
                worth=(worth := self.worth(subject)),
                games=worth.games,
                win_rate=self.scale.runner.tally(subject.base).win_rate.value,
                joint=self.worth(subject, z),
                cost_up=self.difference(subject.repriced(1), subject.at_table),
                cost_down=self.difference(subject.repriced(-1), subject.at_table),
                seated=self.difference(subject.base if subject.kind == "character" else None, self.unchanged),
                usage=self.usage(subject),
            )
            for subject in self.subjects
            if self.scale.runner.tally(subject.base).games
        ]
        flagged = (replace(row, flag=self._flag(row, rows)) for row in rows)
        return sorted(flagged, key=lambda row: largest_first(row.worth))

    def _flag(self, row: CardRow, rows: Sequence[CardRow]) -> str:
        subject, card = row.subject, row.subject.printed
        if row.worth.reason:
            return "decisive"
        if not row.worth.known:
            return "unseen" if subject.kind in STORY_KINDS and not row.usage.kept else ""
        if row.joint.high < 0:
            penalties = map(Harms(Variant(self.cell)).hinders, map(parse_modifier, card.effects))
            return "burden" if subject.kind == "state" or any(penalties) else "harmful"
        if not isinstance(card, Card) or card.kind in STORY_KINDS:
            return ""
        if row.joint.low > 0:
            return "dominant" if row.joint.low / card.copies > dominant_worth(row, rows) else ""
        if card.kind == "item" and row.usage.kept < SELDOM:
            return "unseen"
        return "dead" if row.games >= _FEWEST_GAMES_FOR_DEAD and self._seems_dead(subject) else ""

    def _may_be_flagged(self, row: CardRow, rows: Sequence[CardRow]) -> bool:
        """Return whether more games might show that a card is overpowered, harmful or indispensable."""
        if row.worth.reason or row.worth.high < 0:
            return True
        return row.subject.kind in PRICED_KINDS and row.worth.value / row.subject.copies > dominant_worth(row, rows)

    def _seems_dead(self, subject: Subject) -> bool:
        """Return whether the games so far suggest that a card is useless: it is hardly used, or has decided no game."""
        if not isinstance(card := subject.printed, Card) or card.kind in STORY_KINDS:
            return False
        seldom_used = times_at_work(card, self.usage(subject)) < SELDOM
        return seldom_used or self.scale.decides_nothing(*self.as_played(subject.blank, subject.base))


def _on_their_ways(variant: Variant, baseline: Variant, *, on_the_map: bool) -> tuple[Variant, Variant]:
    """Return an edited game and its baseline, each set to the way through the curse on which to compare them.

    The edited game follows the baseline's way. If the edit is to something `on_the_map`, other ways are tried too,
    and either game may change to a better one.
    """
    held = holding(variant, baseline) if baseline.edits and not variant.replanned else variant
    if on_the_map:
        (held,), baseline = on_best_ways([held], baseline)
    return held, baseline


def usage_of(subject: Subject, runner: Runner) -> Usage:
    """Return how often a card or character is kept, crafted and used per game, in the games where it has its effect."""
    names, tally = subject.base.unplanned().names, runner.tally(subject.base)
    # An Advanced Skill is valued in games that start with it in the deck, where it counts as a Skill card.
    kind = "skill" if subject.kind == "advanced" else subject.kind
    design = [(design.id, design.kind) for design in names.designs].index((subject.card, kind))
    kept, crafted, used = (
        int(tally.statistic(f"designs.{name}", len(names.designs))[design])
        for name in ("revealed" if kind in STORY_KINDS else "kept", "crafted", "used")
    )
    craftable = isinstance(subject.printed, Card) and subject.printed.durability
    is_use = [action.design == design and not (craftable and action.type == "craft") for action in names.actions]
    used += int(tally.statistic("actions.taken", len(names.actions))[is_use].sum())
    return Usage(kept=kept / tally.games, crafted=crafted / tally.games, used=used / tally.games)


def times_at_work(card: Card, usage: Usage) -> float:
    """Return how often in a game a card is used, plus how often it comes into play if its effect is always active."""
    always_active = card.banners or any(not parse_modifier(effect).types for effect in card.effects)
    in_play = usage.crafted if card.face and card.durability else usage.kept
    return usage.used + in_play if always_active else usage.used


def dominant_worth(row: CardRow, rows: Sequence[CardRow]) -> float:
    """Return the worth that one copy of the card in `row` must exceed to be flagged as "dominant" (overpowered).

    That is a multiple of the median worth of the other useful cards in `rows`, and at least a fixed minimum.
    """
    useful = [
        other.worth.value / other.subject.copies
        for other in rows
        if other is not row and other.subject.kind in PRICED_KINDS and other.worth.value > 0
    ]
    return max(_LEAST_DOMINANT_WORTH[row.worth.unit], _DOMINANT_RATIO * median(useful) if len(useful) > 2 else 0)


def largest_first(change: Estimate, size: Callable[[float], float] = float) -> tuple[bool, bool, float]:
    """Return a key that sorts changes from largest to smallest, by their values or by `size` of their values.

    A change that was too large to be measured comes first, and one whose games were not played comes last.
    """
    return not change.reason, not change.known, -size(change.value) if change.known else 0
