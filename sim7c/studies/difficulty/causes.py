"""Why parties lose: the actions and effects whose removal would help most, measured by paired games.

There are too many to measure each well. Those that cost the most cards play a few games, and the best of them more.
Both rounds use another seed, so that the luck which chose the finalists is not in their figures.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from json import dumps
from typing import Any

from sim7c.cancellation import cancellable
from sim7c.content import survey
from sim7c.content.language.effects import walk
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.verbs import Trait
from sim7c.content.paths import Keys, dotted
from sim7c.runner import LOST, Budget, CellResult, CellSpec
from sim7c.runner.trials import Trial, Trials, most_games
from sim7c.studies.common import Harms, Margins
from sim7c.studies.common.scales import hides_differences
from sim7c.tables.names import Names

Row = dict[str, Any]

_ROUNDS = ((80, 8), (24, 2))  # the causes in each round, and what the games of the final are divided by
_FINALISTS = 12
_GAMES_FOR_A_CAUSE = 50  # with few games to a cell, fewer causes are tried, since building each takes the time
_FEWEST_GAMES = 64
_FATAL, _GOAL = 50, 2  # in the guess at an action's cost: cards for a game lost in it, and for being a goal


@dataclass(frozen=True)
class Cause:
    """Something that can be taken away."""

    path: str
    kind: str  # "action", "effect" or "lasting effect"
    name: str
    text: str  # what is taken away
    changes: tuple[str, ...]
    times: float  # that it comes up in a game
    cards: float  # a rough guess at what it costs in a game


def expected_games(budget: Budget) -> int:
    """Return about how many games `rows` plays."""
    games = most_games(budget)
    return sum(min(count, _tried(games)) * games // share for count, share in _ROUNDS) + (1 + _FINALISTS) * games


def strain_for(as_it_is: Trial, margins: Margins) -> int:
    """Return the strain to add when measuring causes: none, unless the deck decides nearly every game one way."""
    even, rate = margins.break_even(as_it_is), as_it_is.rate
    by_the_deck = as_it_is.other_losses <= (1 - rate) / 2
    return even.added_strain if even and by_the_deck and hides_differences(rate) else 0


def rows(spec: CellSpec, cell: CellResult, trials: Trials, budget: Budget, *, added_strain: int) -> list[Row]:
    """Return a row for each cause whose removal raises the win rate, the largest first."""

    def trial(changes: Sequence[str] = ()) -> Trial:
        return Trial(spec, tuple(changes), added_strain=added_strain)

    games, base = most_games(budget), trial()
    left = cancellable(partial(_suspects, spec, cell, trials.cell(base).names))[: _tried(games)]
    with trials.searching():
        rough = {cause: trial(cause.changes) for cause in left}
        for (count, share), survivors in zip(_ROUNDS, (_ROUNDS[1][0], _FINALISTS), strict=True):
            if len(left := left[:count]) > survivors:
                trials.play([rough[cause] for cause in left], max(games // share, _FEWEST_GAMES))
                left = sorted(left, key=lambda cause: -rough[cause].rate)[:survivors]
    finals = {cause: trial(cause.changes) for cause in left}
    trials.play_against(dict.fromkeys(finals.values(), base), budget)
    found = []
    for cause, removed in finals.items():
        pairs = removed.against(base)
        found.append(
            {
                **{name: getattr(cause, name) for name in ("path", "kind", "name", "text", "times")},
                "gain": pairs.difference,
                **pairs.rate_interval()._asdict(),
                "win_rate_with": pairs.mean_before,
                "win_rate_without": pairs.mean_after,
                "strain": spec.scenario.content.rules.strain + added_strain,
                "games": pairs.games,
                "changes": list(cause.changes),
            }
        )
    return sorted((row for row in found if row["gain"] > 0), key=lambda row: -row["gain"])


def _tried(games: int) -> int:
    return min(max(games // _GAMES_FOR_A_CAUSE, _FINALISTS), _ROUNDS[0][0])


def _suspects(spec: CellSpec, cell: CellResult, names: Names) -> list[Cause]:
    """Return what the party meets, the costliest first. A goal that it never tries comes before all else."""
    harms = Harms(spec.scenario.content)
    causes = [*_of_actions(spec, cell, names, harms), *_of_cards(spec, cell, names, harms)]
    for curse in spec.scenario.curses:
        own = spec.scenario.content.curses[curse]
        causes += _of_phrases(harms, ("curses", curse, "setup"), own.setup, f"{own.name or curse}, at the start", 1)
    return sorted(causes, key=lambda cause: -cause.cards)


def _of_phrases(harms: Harms, keys: Keys, phrases: Sequence[str], name: str, times: float) -> Iterator[Cause]:
    for own, change, cost in harms.removals(keys, phrases):
        yield Cause(dotted(own), "effect", name, phrases[int(own[-1])], (change,), times, times * cost)


def _per_game(cell: CellResult, name: str, length: int) -> list[float]:
    return list((cell.counts.summed(name, length) / cell.counts.games).tolist())


def _of_actions(spec: CellSpec, cell: CellResult, names: Names, harms: Harms) -> Iterator[Cause]:
    labels = cell.labels
    placed = {dotted(one.keys): one for one in survey.actions(spec.scenario.content)}
    taken, failed, drawn = (_per_game(cell, f"actions.{n}", len(labels.actions)) for n in ("taken", "failed", "drawn"))
    revealed = _per_game(cell, "designs.revealed", len(names.designs))
    lost = dict(enumerate(cell.counts.spread("action", LOST).tolist()))
    for index, path in enumerate(labels.actions):
        one, name = placed.get(path), labels.action_names[index]
        if one is None or not (taken[index] or revealed[names.actions[index].design] or index in labels.goals):
            continue
        cost, need = one.action.cost_for(spec.players), one.action.need_for(spec.players)
        # To make eating or resting free would be to add a source of cards, and not to remove a cause.
        if (cost or need) and not any(effect.has(Trait.RECOVERS) for effect in walk(one.success)):
            cards = math.inf if index in labels.goals and not taken[index] else drawn[index] + failed[index]
            cards += _FATAL * lost.get(index, 0) / cell.counts.games + _GOAL * (index in labels.goals)
            free = f"{path}.cost=0", f"{path}.need=0"
            yield Cause(path, "action", name, f"cost {cost}, need {need}", free, taken[index], cards)
        succeeded = taken[index] - failed[index]
        yield from _of_phrases(harms, (*one.keys, "success"), one.action.success, f"{name}, on a success", succeeded)
        if failed[index]:
            yield from _of_phrases(
                harms, (*one.keys, "failure"), one.action.failure, f"{name}, on a failure", failed[index]
            )


def _of_cards(spec: CellSpec, cell: CellResult, names: Names, harms: Harms) -> Iterator[Cause]:
    content = spec.scenario.content
    met, used = Counter[str](), Counter[str]()
    for sums, tally in ((met, "revealed"), (met, "kept"), (used, "used")):
        for design, count in zip(
            names.designs, cell.counts.summed(f"designs.{tally}", len(names.designs)), strict=True
        ):
            sums[design.id] += int(count)
    games = cell.counts.games
    for key, card in survey.cards_in_box(content).items():
        if met[key]:
            name = f"{card.name or key}, when revealed"
            yield from _of_phrases(harms, ("cards", key, "on_reveal"), card.on_reveal, name, met[key] / games)
    for section, holders in (("cards", content.cards), ("characters", content.characters), ("areas", content.areas)):
        for key, holder in holders.items():
            times = (used[key] or met[key]) / games
            for index, phrase in enumerate(holder.effects if times or section != "cards" else ()):
                if harms.hinders(parse_modifier(phrase)):
                    others = dumps([*holder.effects[:index], *holder.effects[index + 1 :]], ensure_ascii=False)
                    path, changes = (
                        dotted((section, key, "effects", index)),
                        (f"{dotted((section, key))}.effects={others}",),
                    )
                    yield Cause(path, "lasting effect", holder.name or key, phrase, changes, times, 2 * times or 1)
