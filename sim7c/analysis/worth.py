"""What each card and action is worth in win rate: one variant for each question, paired with the unchanged game.

A character's own card is valued with its owner at the table. An Advanced Skill is bought too seldom to show in a win
rate, so its effect is valued as if it had been learned before the game.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from json import dumps
from statistics import median
from typing import Any

from sim7c import limits
from sim7c.content import survey
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.schema import Card
from sim7c.content.paths import dotted
from sim7c.runner.cells import Labels
from sim7c.runner.pairs import joint_z
from sim7c.runner.specs import CellSpec
from sim7c.runner.stopping import Budget
from sim7c.runner.trials import Trial, Trials

Row = dict[str, Any]

KINDS = ("skill", "advanced", "item")
SELDOM = 0.02  # uses in a game
DOMINANT_WORTH, DOMINANT_TIMES = 0.05, 3  # for one copy: at least this, and this many times the typical useful card
_HIGHEST_PRICE = 99


@dataclass(frozen=True)
class Budgets:
    """The games for each kind of question."""

    worth: Budget
    cost: Budget
    action: Budget


@dataclass(frozen=True)
class _Subject:
    id: str
    card: Card
    base: Trial  # the game in which its effect is valued
    blank: Trial
    cost: int | None
    cost_base: Trial
    repriced: dict[str, Trial]  # by column


class Valuation:
    """The variants of one cell, and the tables that come of them."""

    def __init__(self, spec: CellSpec, only: set[str] | None) -> None:
        self.base = Trial(spec, tallied=True)
        self._spec, self._content = spec, spec.scenario.content
        self._seated: dict[str | None, Trial] = {None: self.base}
        self._subjects = [
            self._subject(name, card)
            for name, card in survey.cards_in_box(self._content).items()
            if card.kind in KINDS and (only is None or name in only)
        ]
        self._actions = {
            dotted(one.keys): one
            for one in survey.actions(self._content)
            if only is None or (one.card and one.keys[1] in only)
        }
        self._freed: dict[str, Trial] = {}

    def variants(self) -> tuple[int, int, int]:
        """At most how many there are for worth, for costs and for actions."""
        bases = {subject.base for subject in self._subjects}
        repriced = sum(len(subject.repriced) for subject in self._subjects)
        return len(bases) + len(self._subjects), repriced, len(self._actions)

    def play(self, trials: Trials, budgets: Budgets) -> None:
        """Play every variant."""
        trials.play([self.base], budgets.worth.next_total(0, 1))
        trials.play_against({one.blank: one.base for one in self._subjects}, budgets.worth)
        repriced = {trial: one.cost_base for one in self._subjects for trial in one.repriced.values()}
        trials.play_against(repriced, budgets.cost)
        taken = dict(zip(Labels.of(trials.cell(self.base)).actions, self.base.tally["taken"], strict=True))
        self._freed = {
            path: Trial(self._spec, (f"{path}.cost=0", f"{path}.need=0"))
            for path, one in self._actions.items()
            if taken.get(path) and (one.action.cost or one.action.need)
        }
        trials.expected -= (len(self._actions) - len(self._freed)) * budgets.action.next_total(0, 1)
        trials.play_against(dict.fromkeys(self._freed.values(), self.base), budgets.action)

    def card_rows(self, trials: Trials) -> list[Row]:
        """A row for each card, the most valuable first."""
        z = joint_z(len(self._subjects))
        rows = []
        for one in self._subjects:
            pairs = one.base.against(one.blank)
            joint = pairs.rate_interval(z)
            row = {
                "card": one.id,
                "name": one.card.name or one.id,
                "kind": one.card.kind,
                "owner": one.card.owner,
                "copies": one.card.copies,
                "stand_in": one.card.stand_in,
                "games": pairs.games,
                "win_rate": pairs.after / pairs.games,
                "worth": pairs.difference,
                **pairs.rate_interval()._asdict(),
                "joint_low": joint.low,
                "joint_high": joint.high,
                "cost": one.cost,
            }
            for column in ("cost_up", "cost_down"):
                trial = one.repriced.get(column)
                step = trial and trial.against(one.cost_base)
                figures = (step.difference, *step.rate_interval()) if step else (None,) * 3
                row |= dict(zip((column, f"{column}_low", f"{column}_high"), figures, strict=True))
            rows.append(row | _usage(one, trials))
        for row, one in zip(rows, self._subjects, strict=True):
            row["flag"] = _flag(row, one, rows)
        return sorted(rows, key=lambda row: -row["worth"])

    def action_rows(self, trials: Trials) -> list[Row]:
        """A row for each action, the hardest first. One that was never taken has no figure."""
        labels, tally, games = Labels.of(trials.cell(self.base)), self.base.tally, self.base.games
        rows = []
        for index, path in enumerate(labels.actions):
            if path not in self._actions:
                continue
            action, taken = self._actions[path].action, int(tally["taken"][index])
            figures: tuple[float | None, ...] = (None,) * 3 if action.cost or action.need else (0.0,) * 3
            if path in self._freed:
                pairs = self._freed[path].against(self.base)
                figures = (pairs.difference, *pairs.rate_interval())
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
                    "games": self._freed[path].games if path in self._freed else 0,
                    **dict(zip(("difficulty", "low", "high"), figures, strict=True)),
                }
            )
        return sorted(rows, key=lambda row: (row["difficulty"] is None, -(row["difficulty"] or 0)))

    def _subject(self, name: str, card: Card) -> _Subject:
        path = dotted(("cards", name))
        base = cost_base = self._with(card.owner)
        if card.kind == "advanced":
            base = Trial(self._spec, (f"{path}.kind=skill", f"{path}.price=0"), tallied=True)
        blank = Trial(self._spec, (*base.changes, *self._blanking(name, card)))
        cost_path, cost, highest = f"{path}.price", card.price if card.kind == "advanced" else None, _HIGHEST_PRICE
        if cost is None and card.actions:
            content = self._spec.scenario.content
            placed = {key: survey.placed(content, ("cards", key), one, card) for key, one in card.actions.items()}
            crafts = [key for key, one in placed.items() if any(effect.verb == "craft" for effect in one.success)]
            key = next(iter(crafts or card.actions))
            action, players = card.actions[key], self._spec.players
            entry = (min(players, 4) - 1,) if isinstance(action.cost, list) else ()
            cost_path, cost = dotted(("cards", name, "actions", key, "cost", *entry)), action.cost_for(players)
            highest = limits.COST
        repriced = {
            column: Trial(self._spec, (*cost_base.changes, f"{cost_path}={cost + step}"))
            for column, step in (("cost_up", 1), ("cost_down", -1))
            if cost is not None and 0 <= cost + step <= highest
        }
        return _Subject(name, card, base, blank, cost, cost_base, repriced)

    def _with(self, owner: str | None) -> Trial:
        seated = self._content.rules.characters[: self._spec.players]
        if owner not in self._seated:
            party = dumps([*seated[: self._spec.players - 1], owner], ensure_ascii=False)
            changes = (f"rules.characters={party}",)
            self._seated[owner] = self.base if owner in seated else Trial(self._spec, changes, tallied=True)
        return self._seated[owner]

    def _blanking(self, name: str, card: Card) -> Iterator[str]:
        """The face and the keywords stay, and so do the actions of a card that a route needs."""
        path = dotted(("cards", name))
        yield from (f"{path}.effects=[]", f"{path}.banners={{}}")
        if not any(goal.startswith(f"{name}.") for curse in self._content.curses.values() for goal in curse.route):
            yield from (f"{path}.actions={{}}", f"{path}.on_reveal=[]", f"{path}.durability={int(card.kind == 'item')}")
            yield from [f"{path}.wears=true"] * (not card.wears)


def _usage(subject: _Subject, trials: Trials) -> Row:
    """How often in a game its copies are kept, crafted and used."""
    names, tally, card = trials.cell(subject.base).names, subject.base.tally, subject.card
    kind = "skill" if card.kind == "advanced" else card.kind  # an Advanced Skill is valued as if it were learned
    design = next(i for i, one in enumerate(names.designs) if (one.id, one.kind) == (subject.id, kind))
    own = [i for i, one in enumerate(names.actions) if one.design == design]
    acted = tally["taken"][[i for i in own if not (card.durability and names.actions[i].type == "craft")]].sum()
    counts = {"kept": tally["kept"][design], "crafted": tally["crafted"][design], "used": tally["used"][design] + acted}
    return {name: int(count) / subject.base.games for name, count in counts.items()}


def _flag(row: Row, subject: _Subject, rows: list[Row]) -> str:
    card = subject.card
    useful = [other["worth"] / other["copies"] for other in rows if other is not row and other["worth"] > 0]
    typical = median(useful) if len(useful) > 2 else 0
    if row["joint_low"] / card.copies > max(DOMINANT_WORTH, DOMINANT_TIMES * typical):
        return "dominant"
    if row["joint_high"] < 0:
        return "harmful"
    if row["joint_low"] > 0:
        return ""
    if card.kind == "item" and row["kept"] < SELDOM:
        return "unseen"
    standing = card.banners or any(not parse_modifier(effect).types for effect in card.effects)
    at_work = row["used"] + (row["crafted" if card.face and card.durability else "kept"] if standing else 0)
    decided_nothing = not subject.base.against(subject.blank).squared_gaps and 0.05 < row["win_rate"] < 0.95
    return "dead" if at_work < SELDOM or decided_nothing else ""
