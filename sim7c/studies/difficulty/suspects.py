"""Listing the actions and effects that may cost a party wins, with the edits that take each of them away."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from json import dumps

from sim7c.content import survey
from sim7c.content.language.effects import parse_effect, walk
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.verbs import Trait
from sim7c.content.paths import Keys, dotted
from sim7c.report import Row, unreported
from sim7c.runner import LOST, CellResult, Variant
from sim7c.studies.common import Harms

# Actions are ranked by a rough estimate of their cost in cards. Losing the game during an action counts as
# `_CARDS_FOR_A_LOSS` cards. An action that is needed to lift the curse counts as `_CARDS_FOR_A_GOAL` more.
_CARDS_FOR_A_LOSS, _CARDS_FOR_A_GOAL = 50, 2


class Suspect(Row):
    """An action's cost, a harmful effect or a penalty, which may be a cause of losses."""

    path: str
    kind: str  # "action", "effect" or "lasting effect"
    name: str
    text: str  # the action's cost, or the text of the effect, that is removed to test this cause
    # The mean number of times that the party pays this cost or suffers this effect in a game.
    times: float
    changes: list[str]  # the edits, each written `path=value`, that remove this cause from the game
    cards: float = unreported()  # a rough guess at the cards that it costs in a game

    @property
    def is_conditional(self) -> bool:
        """Whether this is an effect that happens only after a trigger, on a condition or by the party's choice."""
        if self.kind == "lasting effect":
            return bool(parse_modifier(self.text).effects)
        return self.kind == "effect" and any(effect.body for effect in parse_effect(self.text))

    def met(self, times: float) -> "Suspect":
        """Return a copy that occurs `times` times per game, with its estimated cost in cards scaled to match."""
        return replace(self, times=times, cards=self.cards * times / self.times if self.times else times)


def find_suspects(variant: Variant, played: CellResult, harms: Harms) -> list[Suspect]:
    """Return the costs and effects that may have hurt the parties in the games that were played."""
    curses = variant.scenario.content.curses
    suspects = [*_in_actions(variant, played, harms), *_in_cards(variant, played, harms)]
    for curse in variant.scenario.curses:
        name = f"{curses[curse].name or curse}, at the start"
        suspects += _in_phrases(harms, ("curses", curse, "setup"), curses[curse].setup, name, 1)
    return suspects


def _in_phrases(harms: Harms, keys: Keys, phrases: Sequence[str], name: str, times: float) -> list[Suspect]:
    """Return a candidate cause of losses for each harmful effect in `phrases`, a list of effects written as text.

    `keys` is the list's path in the content, and `times` is how often the list is carried out in an average game.
    """
    return [
        Suspect(
            path=dotted(path),
            kind="effect",
            name=name,
            text=phrases[int(path[-1])],
            times=times,
            changes=[change],
            cards=times * cost,
        )
        for path, change, cost in harms.removals(keys, phrases)
    ]


def _in_actions(variant: Variant, played: CellResult, harms: Harms) -> Iterator[Suspect]:
    """Yield as candidate causes of losses the cost and the harmful consequences of each action that matters.

    An action matters if the party takes it, reveals its card, or needs it to lift the curse.
    """
    labels, tally, names = played.labels, played.tally, variant.unplanned().names
    defined = {dotted(placed.keys): placed for placed in survey.actions(variant.scenario.content)}
    taken, failed, drawn = (
        (tally.statistic(f"actions.{name}", len(labels.actions)) / tally.games).tolist()
        for name in ("taken", "failed", "drawn")
    )
    revealed = tally.statistic("designs.revealed", len(names.designs))
    lost = dict(enumerate((tally.histogram("action", LOST) / tally.games).tolist()))
    for index, path in enumerate(labels.actions):
        placed, name, is_goal = defined.get(path), labels.action_names[index], index in labels.goals
        if placed is None or not (taken[index] or revealed[names.actions[index].design] or is_goal):
            continue
        cost, need = placed.action.cost_for(variant.cell.players), placed.action.need_for(variant.cell.players)
        # An action that recovers cards is left out, because making it free would add a new source of cards.
        if (cost or need) and not any(effect.has(Trait.RECOVERS) for effect in walk(placed.success)):
            cards = math.inf if is_goal and not taken[index] else drawn[index] + failed[index]
            yield Suspect(
                path=path,
                kind="action",
                name=name,
                text=f"cost {cost}, need {need}",
                times=taken[index],
                changes=[f"{path}.cost=0", f"{path}.need=0"],
                cards=cards + _CARDS_FOR_A_LOSS * lost.get(index, 0) + (_CARDS_FOR_A_GOAL if is_goal else 0),
            )
        consequences = {"success": taken[index] - failed[index]} | ({"failure": failed[index]} if failed[index] else {})
        for key, times in consequences.items():
            yield from _in_phrases(
                harms, (*placed.keys, key), getattr(placed.action, key), f"{name}, on a {key}", times
            )


def _in_cards(variant: Variant, played: CellResult, harms: Harms) -> Iterator[Suspect]:
    """Yield as candidate causes of losses the harmful effects of revealing a card, and the lasting penalties.

    A lasting penalty may belong to a card, a character or an area. Cards that the party never meets are left out.
    """
    content, designs, tally = variant.scenario.content, variant.unplanned().names.designs, played.tally
    met, used = Counter[str](), Counter[str]()
    for counter, statistic in ((met, "revealed"), (met, "kept"), (used, "used")):
        for design, count in zip(designs, tally.statistic(f"designs.{statistic}", len(designs)).tolist(), strict=True):
            counter[design.id] += count
    for key, card in survey.cards_in_box(content).items():
        if met[key]:
            name = f"{card.name or key}, when revealed"
            yield from _in_phrases(harms, ("cards", key, "on_reveal"), card.on_reveal, name, met[key] / tally.games)
    for section, holders in (("cards", content.cards), ("characters", content.characters), ("areas", content.areas)):
        for key, holder in holders.items():
            times = (used[key] or met[key]) / tally.games
            for index, phrase in enumerate(holder.effects if times or section != "cards" else ()):
                if harms.hinders(parse_modifier(phrase)):
                    others = dumps([*holder.effects[:index], *holder.effects[index + 1 :]], ensure_ascii=False)
                    yield Suspect(
                        path=dotted((section, key, "effects", index)),
                        kind="lasting effect",
                        name=holder.name or key,
                        text=phrase,
                        times=times,
                        changes=[f"{dotted((section, key))}.effects={others}"],
                        cards=2 * times or 1,
                    )
