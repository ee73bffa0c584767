"""A whole tuning: searching for edits that meet the balance targets, for all player counts or for each in turn.

Further searches follow if any cards turn out to be useless or overpowered.

Where values may differ by player count, the counts are tuned from the fewest up. Each starts from the values of the
count before it, and a value that has begun to rise or fall with the count keeps that direction, as on a printed card.
"""

from collections.abc import Callable, Mapping, Sequence

from sim7c.runner import CellKey
from sim7c.studies.common import Margins
from sim7c.studies.tune.card_goals import judge_cards
from sim7c.studies.tune.editions import Edition
from sim7c.studies.tune.figures import Figure
from sim7c.studies.tune.knobs import Knob, Steps, TiedEdit, TiedValues, edits_for, new_values, overrides_of
from sim7c.studies.tune.race import Race, Stopped
from sim7c.studies.tune.search import SearchOutcome, search
from sim7c.studies.tune.targets import Aims
from sim7c.studies.tune.wording import figure_text
from sim7c.words import counted

_CARD_ROUNDS = 3  # the most times that the search is repeated for cards newly found to be useless or overpowered


class Tuner:
    """Searches for edits that meet a designer's balance targets (goals). Call `run`, and then read the attributes.

    Attributes:
        figures: The measured quantities that have targets. The search adds one for each useless or overpowered card.
        choices: The best edits found, and a second choice in case fresh games do not confirm them.
        exhaustive: Whether every smaller set of edits was played.
        stopped: Whether `must_stop`, which is asked between games, ended the search.
        out_of_reach: The targets that the search could not meet even when it ignored the others. Each is given with its
            player count, mode and agent.
        races: The records of the searches that aimed at all of the goals together.
        ways_of: The sets of edits for each of which the party's best way through the map is known. The search lets the
            party choose among those ways. Add a set here and call `run` again to offer the party a further way.
    """

    def __init__(
        self,
        aims: Aims,
        groups: Sequence[TiedValues],
        scale: Margins,
        must_stop: Callable[[], bool],
        *,
        per_player: bool,
    ) -> None:
        self.figures, self._card_goals, self._groups = list(aims.figures), aims.card_goals, groups
        self._scale, self._per_player, self._must_stop = scale, per_player, must_stop
        self.choices: list[list[TiedEdit]] = [[]]
        self.exhaustive = self.stopped = False
        self.out_of_reach, self.races = set[tuple[str, CellKey]](), list[Race]()
        self.ways_of: tuple[tuple[str, ...], ...] = ((),)
        # The amounts added to the adjustable values, by player count. Amounts that all counts share are stored under 1.
        self._tuned: dict[int, Steps] = {}

    def run(self) -> None:
        """Search until the balance targets are met, or seem out of reach, or the tuning is stopped."""
        if self.figures:
            self._tune_each_player_count()
        for _ in range(_CARD_ROUNDS):
            known = {(figure.goal, figure.cell.key) for figure in self.figures}
            edition = Edition(self._scale, overrides_of(self.choices[0]), ways_of=self.ways_of)
            card_goals = () if self.stopped else self._card_goals
            found = [figure for goal, cell in card_goals for figure in judge_cards(goal, cell, edition).figures]
            if not (new := [figure for figure in found if (figure.goal, figure.cell.key) not in known]):
                break
            self.figures += new
            self._tune_each_player_count()

    def _tune_each_player_count(self) -> None:
        self.out_of_reach.clear()
        counts = sorted({figure.cell.players for figure in self.figures}) if self._per_player else [1]
        # The target "equal difficulty" compares each player count with the smallest one, which may itself have no
        # target. That count then gets no edits.
        fewest = min(cell.players for cell in Aims(self.figures, []).cells)
        self._tuned = {fewest: (0,) * len(self._groups)} if fewest < counts[0] else {}
        overrides = dict.fromkeys(self._tuned, tuple[str, ...]())
        for players in self._scale.runner.progress.each(counts):
            figures = [figure for figure in self.figures if figure.cell.players == players or not self._per_player]
            earlier = list(self._tuned.values())
            knobs = [
                Knob.of(group, players, [steps[index] for steps in earlier]) for index, group in enumerate(self._groups)
            ]
            outcome = self._tune(
                figures, knobs, Edition(self._scale, edits_by_players=dict(overrides), ways_of=self.ways_of)
            )
            self.choices = [self._edits({players: steps}) for steps in (outcome.best, outcome.runner_up)]
            self.exhaustive = outcome.exhaustive and not earlier
            self._tuned[players], overrides[players] = outcome.best, self.races[-1].edition(outcome.best).edits

    def _tune(self, figures: Sequence[Figure], knobs: Sequence[Knob], base: Edition) -> SearchOutcome:
        """Search for edits for one player count, or for all together.

        A balance target that cannot be met even alone is set aside.
        """
        race = Race(figures, knobs, base, self._show_leader)
        if self._tuned:
            # Smaller player counts are tuned already. First try edits that all go in the direction that this count
            # needs, harder or easier, because the resulting cards are simpler to read.
            figure, estimate = race.worst(race.start)
            needed = sum(figure.hardening_needed(estimate.value))
            outcome = self._search(Race(figures, [knob.towards(needed) for knob in knobs], base, self._show_leader))
            if outcome.met or self.stopped:
                return outcome
        if (outcome := self._search(race)).met:
            return outcome
        possible = [figure for figure in figures if self._can_be_met_alone(figure, race, base)]
        self.out_of_reach |= {(figure.goal, figure.cell.key) for figure in figures if figure not in possible}
        if 0 < len(possible) < len(figures) and not self.stopped:
            return self._search(Race(possible, knobs, base, self._show_leader))
        return outcome

    def _search(self, race: Race) -> SearchOutcome:
        self.races.append(race)
        return search(race)

    def _can_be_met_alone(self, figure: Figure, race: Race, base: Edition) -> bool:
        place = race.figures.index(figure)
        if any(figure.band.miss_interval(estimates[place])[1] <= 1 for estimates in race.estimates.values()):
            return True
        return (
            len(race.figures) > 1 and search(Race([figure], race.knobs, base, self._stop_if_asked), smallest=False).met
        )

    def _edits(self, latest: Mapping[int, Steps]) -> list[TiedEdit]:
        """Return the edits for the player counts that are tuned already, together with those in `latest`.

        `latest` maps a further player count to the amount to add to each adjustable value.
        """
        return edits_for(self._groups, {**self._tuned, **latest})

    def _stop_if_asked(self, race: Race) -> None:
        self.stopped = self.stopped or self._must_stop()
        if self.stopped:
            raise Stopped

    def _show_leader(self, race: Race) -> None:
        """Show the best edits so far in the progress updates, and end the search if the tuning must stop."""
        leader, players = race.leader(), race.knobs[0].players
        edits, (figure, estimate) = self._edits({players: leader}), race.worst(leader)
        value = figure_text(figure.name, estimate.value)
        where = f" for {counted(players, 'player')}" if self._per_player else ""
        more_counts_follow = self._per_player and any(figure.cell.players > players for figure in self.figures)
        self._scale.runner.progress.best = {
            "changes": new_values(edits),
            "met": race.meets(leader) and not more_counts_follow,
            "summary": f"{counted(len(edits), 'edit')}, {figure.name} {value}{where}",
        }
        self._stop_if_asked(race)
