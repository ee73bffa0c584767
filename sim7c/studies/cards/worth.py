"""What each card, character and action is worth: one variant for each question, paired with the unchanged game."""

import math
from dataclasses import dataclass
from statistics import median
from typing import Any

from sim7c.content import survey
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.schema import Card
from sim7c.content.paths import dotted
from sim7c.engine.units import SURE
from sim7c.runner import Budget, CellSpec
from sim7c.runner.cells import Labels
from sim7c.runner.pairs import joint_z
from sim7c.runner.trials import Trial, Trials
from sim7c.stats.intervals import Z
from sim7c.studies.cards.subjects import FOUND, Subject, Subjects
from sim7c.studies.common import Harms, Margins, Scale
from sim7c.studies.common.scales import MARGIN, WIN_RATE, Measure

Row = dict[str, Any]

SELDOM = 0.02  # uses in a game
DOMINANT_WORTH = {WIN_RATE: 0.05, MARGIN: 2.0}  # one copy of a dominant card is worth at least this,
DOMINANT_TIMES = 3  # and this many times the typical useful card
_TYPICAL_VARIANCE = 0.8  # of the difference that one card makes, as a share of the variance of a win
_UNMEASURED = Measure(0)


@dataclass(frozen=True)
class Budgets:
    """The games for each kind of question."""

    worth: Budget
    cost: Budget | None = None  # None leaves those questions out
    action: Budget | None = None
    settling: bool = False  # a variant stops once its interval is as narrow as its games usually make one


class Valuation:
    """The variants of one cell, and the tables that come of them."""

    def __init__(self, spec: CellSpec, only: set[str] | None, scale: Scale) -> None:
        subjects = Subjects(spec)
        self.base, self.subjects = subjects.base, subjects.named(only)
        self._spec, self._scale, self._harms = spec, scale, Harms(spec.scenario.content)
        self._actions = {
            dotted(one.keys): one
            for one in survey.actions(spec.scenario.content)
            if only is None or (one.keys[0] in ("cards", "characters") and one.keys[1] in only)
        }
        self._freed: dict[str, Trial] = {}
        self._played: set[tuple[Trial, Trial]] = set()

    def variants(self) -> tuple[int, int, int]:
        """Return upper bounds on the numbers of variants for worth, for costs and for actions."""
        bases = {subject.base for subject in self.subjects}
        repriced = sum(len(subject.repriced) for subject in self.subjects)
        return len(bases) + len(self.subjects), repriced, len(self._actions)

    def play(self, trials: Trials, budgets: Budgets) -> None:
        """Play every variant; on the scale of margins, none if the unchanged game has no margin."""
        scale = self._scale
        if isinstance(scale, Margins):
            scale.play(trials, [self.base], budgets.worth)
            scale.play_as_they_are(trials, [one.base for one in self.subjects], budgets.worth)
            if not scale.value(self.base).known:
                return
        else:
            trials.play([self.base], budgets.worth.next_total(0, 1))
        met = [one for one in self.subjects if one.kind not in FOUND or usage_of(one, trials)["kept"]]
        taken = dict(zip(Labels.of(trials.cell(self.base)).actions, self.base.tally["taken"], strict=True))
        self._freed = {
            path: Trial(self._spec, changes)
            for path in self._actions
            if taken.get(path) and (changes := self._freeing(path))
        }
        worth = {one.blank: one.base for one in met}
        worth |= {one.base: self.base for one in met if one.kind == "character" and one.base is not self.base}
        repriced = {trial: one.cost_base for one in met for trial in one.repriced.values() if one.cost_base}
        freed = dict.fromkeys(self._freed.values(), self.base)
        asked = zip(
            (worth, repriced, freed), (budgets.worth, budgets.cost, budgets.action), self.variants(), strict=True
        )
        questions = [(bases, budget, most) for bases, budget, most in asked if budget]
        for bases, budget, most in questions:
            trials.expected -= max(most - len(bases), 0) * scale.cost(budget)
        for bases, budget, _ in questions:
            scale.play_against(trials, bases, self._settling(budget) if budgets.settling else budget)
            self._played.update(bases.items())

    def _settling(self, budget: Budget) -> Budget:
        """Return a budget that stops at the width that is typical of a difference in plain wins after all its games."""
        if self._scale.name == MARGIN:
            return budget
        rate = min(max(self.base.rate, 0.01), 0.99)
        return Budget(budget.games, Z * math.sqrt(_TYPICAL_VARIANCE * rate * (1 - rate) / budget.games))

    def card_rows(self, trials: Trials) -> list[Row]:
        """Return a row for each card and character, the most valuable first."""
        z = joint_z(sum((one.blank, one.base) in self._played for one in self.subjects))
        rows = []
        for one in self.subjects:
            card = one.printed if isinstance(one.printed, Card) else None
            worth, joint = (self._difference(one.blank, one.base, reach).negated() for reach in (Z, z))
            row = {
                "card": one.id,
                "name": one.printed.name or one.id,
                "kind": one.kind,
                "owner": card and card.owner,
                "copies": card.copies if card else 1,
                "stand_in": one.printed.stand_in,
                "without": "card" if one.removed else "effect",
                "games": worth.games,
                "win_rate": self._win_rate(one.base, worth.games),
                **self._columns(worth, "worth"),
                **joint.ends("joint_"),
                "cost": one.cost,
            }
            steps = {column: (one.repriced.get(column), one.cost_base) for column in ("cost_up", "cost_down")}
            for column, pair in (steps | {"seated": (None if card else one.base, self.base)}).items():
                row |= self._columns(self._difference(*pair), column, f"{column}_")
            rows.append(row | usage_of(one, trials))
        for row, one in zip(rows, self.subjects, strict=True):
            row["flag"] = self._flag(row, one, rows)
        return sorted(rows, key=lambda row: _largest_first(row, "worth"))

    def action_rows(self, trials: Trials) -> list[Row]:
        """Return a row for each action, the hardest first. One that was never taken has no figure."""
        labels, tally, games = Labels.of(trials.cell(self.base)), self.base.tally, self.base.games
        rows = []
        for index, path in enumerate(labels.actions):
            if path not in self._actions:
                continue
            action, taken = self._actions[path].action, int(tally["taken"][index])
            difficulty = self._difference(self._freed.get(path), self.base)
            if not self._freeing(path):
                difficulty = Measure(0, 0.0, 0.0, 0.0, cards_per_point=0.0)
            rows.append(
                {
                    "action": path,
                    "name": labels.action_names[index],
                    "type": labels.action_types[index],
                    "cost": action.cost_for(self._spec.players),
                    "need": action.need_for(self._spec.players),
                    "taken": taken / games,
                    "failed": int(tally["failed"][index]) / taken if taken else None,
                    "cards": int(tally["drawn"][index] + tally["discarded"][index]) / games,
                    "games": difficulty.games,
                    **self._columns(difficulty, "difficulty"),
                }
            )
        return sorted(rows, key=lambda row: _largest_first(row, "difficulty"))

    def _freeing(self, path: str) -> tuple[str, ...]:
        """Return the overrides that make an action free, certain and harmless; none if it is so already."""
        one = self._actions[path]
        free = (f"{path}.cost=0", f"{path}.need=0") if one.action.cost or one.action.need else ()
        return (*free, *(change for _, change, _ in self._harms.removals((*one.keys, "success"), one.action.success)))

    def _difference(self, variant: Trial | None, base: Trial | None, z: float = Z) -> Measure:
        if variant and base and (variant, base) in self._played:
            return self._scale.difference(variant, base, z)
        return _UNMEASURED

    def _win_rate(self, base: Trial, games: int) -> float:
        """Return the win rate beside a worth: that of the same games, if the worth is one in win rate."""
        return float(base.scores[:games].mean() / SURE) if games and self._scale.name == WIN_RATE else base.rate

    def _columns(self, measure: Measure, name: str, prefix: str = "") -> Row:
        in_cards = {f"{name}_cards": measure.cards, f"{prefix}reason": measure.reason}
        return measure.columns(name, prefix) | (in_cards if self._scale.name == MARGIN else {})

    def _flag(self, row: Row, subject: Subject, rows: list[Row]) -> str:
        card = subject.printed
        if row["worth"] is None:
            return "decisive" if row.get("reason") else "unseen" if subject.kind in FOUND and not row["kept"] else ""
        if row["joint_high"] < 0:
            hinders = subject.kind == "state" or any(self._harms.hinders(parse_modifier(one)) for one in card.effects)
            return "burden" if hinders else "harmful"
        if not isinstance(card, Card) or card.kind in FOUND:
            return ""
        if row["joint_low"] / card.copies > dominant_worth(row, rows, self._scale.name):
            return "dominant"
        if row["joint_low"] > 0:
            return ""
        if card.kind == "item" and row["kept"] < SELDOM:
            return "unseen"
        return "dead" if times_at_work(card, row) < SELDOM or self._decided_nothing(row, subject) else ""

    def _decided_nothing(self, row: Row, subject: Subject) -> bool:
        """Whether no game ended otherwise without the effect, though many were close."""
        if self._scale.name == MARGIN:
            return bool(row["worth"] == 0)
        return not subject.base.against(subject.blank).gaps and 0.05 < row["win_rate"] < 0.95


def dominant_worth(row: Row, rows: list[Row], scale: str) -> float:
    """Return the worth of one copy above which this card is dominant among those."""
    others = [other for other in rows if other is not row and other["kind"] not in (*FOUND, "character")]
    useful = [other["worth"] / other["copies"] for other in others if (other["worth"] or 0) > 0]
    return float(max(DOMINANT_WORTH[scale], DOMINANT_TIMES * median(useful) if len(useful) > 2 else 0))


def times_at_work(card: Card, usage: Row) -> float:
    """Return how often in a game a card is used, or is held or crafted for an effect that needs no use."""
    standing = card.banners or any(not parse_modifier(effect).types for effect in card.effects)
    return float(usage["used"] + (usage["crafted" if card.face and card.durability else "kept"] if standing else 0))


def _largest_first(row: Row, column: str) -> tuple[int, float]:
    """Return a sort key. A change so large that the margin is gone comes first, and what was not measured last."""
    return (0 if row.get("reason") else 2 if row[column] is None else 1), -(row[column] or 0)


def usage_of(subject: Subject, trials: Trials) -> Row:
    """Return how often in a game its copies are kept, crafted and used."""
    names, tally = trials.cell(subject.base).names, subject.base.tally
    kind = "skill" if subject.kind == "advanced" else subject.kind  # an Advanced Skill is valued as if it were learned
    design = next(i for i, one in enumerate(names.designs) if (one.id, one.kind) == (subject.id, kind))
    crafts = isinstance(subject.printed, Card) and subject.printed.durability
    own = [i for i, one in enumerate(names.actions) if one.design == design and not (crafts and one.type == "craft")]
    counts = {
        "kept": tally["revealed" if kind in FOUND else "kept"][design],
        "crafted": tally["crafted"][design],
        "used": tally["used"][design] + tally["taken"][own].sum(),
    }
    return {name: int(count) / subject.base.games for name, count in counts.items()}
