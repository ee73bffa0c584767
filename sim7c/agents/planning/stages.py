"""Preparing the steps of a party's planned journey, with the optional rewards along it and the possible detours."""

from collections.abc import Sequence

from sim7c.agents.plan import DISTANCE_UNITS, HUGE_COST, Detour, Purpose, Stage
from sim7c.agents.planning.itinerary import Itinerary, ItineraryStep
from sim7c.agents.planning.roads import Roads
from sim7c.agents.planning.values import Values
from sim7c.tables.codes import Verb

# The cap on the estimated cards for one action, or for exploring one stretch of land again.
_MAX_CARDS_NEEDED = 60.0
# A detour is listed only if travelling to it costs less than its reward plus this many cards.
_MAX_DETOUR_LOSS = 15.0


def site_prizes(values: Values) -> list[float]:
    """Return for each site the value in cards of its optional actions, net of their cost."""
    return [
        sum(
            max(0.0, values.net(action).total) * values.repeats(action)
            for action in values.offered(site, Purpose.GAIN)
            if not values.supply.required(action) or values.has_verb(action, {Verb.LEARN})
        )
        for site in range(len(values.tables.sites))
    ]


def _cards_needed(values: Values, action: int) -> float:
    """Return roughly how many cards one success of an action takes from the deck, drawn and discarded together."""
    printed = values.tables.actions[action]
    drawn = printed.cost if printed.locked else max(printed.cost, 1.5 * printed.need)
    return min(_MAX_CARDS_NEEDED, drawn - values.effects(printed.success).life)


def stages_of(itinerary: Itinerary, values: Values, roads: Roads) -> list[Stage]:
    """Return the record that the compiled agent reads for each step of the party's planned journey.

    The caller fills in where each step's card values are stored.
    """
    steps, tasks, stages, firsts = itinerary.steps, itinerary.tasks, [], dict[int, int]()
    for index, step in enumerate(steps):
        action = tasks[step.task].action if not step.to and step.task < len(tasks) else 0
        is_first_visit = firsts.setdefault(step.site, index) == index
        for_an_event = min(_MAX_CARDS_NEEDED, values.worst_event(roads.cards[step.site].area)) if step.explores else 0.0
        stages.append(
            Stage(
                site=step.site,
                action=action,
                cards_needed=_cards_needed(values, action or (step.edge.action if step.edge else 0)) + for_an_event,
                prize=values.best_prize(step.site) if is_first_visit else 0,
                is_stop=index in itinerary.stops,
                revisit=not is_first_visit,
            )
        )
    cost_to_fire, cost_to_end = HUGE_COST, 0.0
    for index in reversed(range(len(steps))):
        step, stage = steps[index], stages[index]
        cost = step.cost
        if stage.action:
            cost = tasks[step.task].times * max(stage.cards_needed, values.expected_cost(stage.action))
        stage.cost_to_fire, stage.cost_to_end = cost_to_fire + cost, cost_to_end + cost
        cost_to_fire = 0.0 if values.offered(step.site, Purpose.FIRE) else stage.cost_to_fire
        cost_to_end = stage.cost_to_end
        if step.to and not step.explores:
            again = max(0.0, roads.distance(step.site, step.to) - step.cost)
            for earlier in stages[firsts.get(step.to, index) + 1 : index + 1]:
                earlier.reexploring_cost += min(again, _MAX_CARDS_NEEDED)
    return stages


def detours_from(
    steps: Sequence[ItineraryStep], values: Values, roads: Roads, prizes: Sequence[float]
) -> dict[Detour, float]:
    """Return the possible detours from the party's planned journey, in order, each with its gain in cards.

    A detour starts from the nearest terrain of the itinerary. Its gain allows for the way there and a move back.
    """
    firsts = {step.site: index for index, step in reversed(list(enumerate(steps[:-1])))}
    origins, detours = dict(zip(firsts, firsts, strict=True)), {}
    for site, (length, edge) in roads.paths_from(firsts, _MAX_DETOUR_LOSS + max(prizes)).items():
        if site not in firsts:
            origins[site] = origin = origins[roads.edges[edge].origin]
            gain, action = prizes[site] - length / DISTANCE_UNITS, values.best_prize(site)
            if action and gain > -_MAX_DETOUR_LOSS:
                detour = Detour(stage=firsts[origin], origin=origin, site=site, action=action)
                detours[detour] = gain - roads.moves[site]
    return dict(sorted(detours.items(), key=lambda item: (item[0].stage, item[0].site)))
