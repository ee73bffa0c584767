"""Putting an agent's plan together."""

from itertools import accumulate, pairwise

from sim7c.agents.plan import CARD_BITS, NO_SKILL, Appraisal, Goal, Plan, Prospect, Purpose, Span, Suitability, Weights
from sim7c.agents.planning.demand import Demand
from sim7c.agents.planning.journey import Journey
from sim7c.agents.planning.means import Means
from sim7c.agents.planning.odds import Odds
from sim7c.agents.planning.options import GoalValues
from sim7c.agents.planning.outlook import outlook
from sim7c.agents.planning.reading import TAKING, Reader
from sim7c.agents.planning.roads import Roads
from sim7c.agents.planning.supply import Supply
from sim7c.agents.planning.values import Values
from sim7c.content.language.weights import Agent
from sim7c.tables.build import Built
from sim7c.tables.codes import Kind, TargetKind, Test, Verb
from sim7c.tables.layout import FIRE, Action, Card, Tables
from sim7c.tables.records import slots

_DEAREST_TOLL = 60
_FEW_TYPES = 4
_BANNERS = (Verb.BANNER, Verb.BANNER_EACH)
_PASSING = (Kind.TEMPORARY, Kind.PERMANENT, Kind.CURSE)  # cards that are worth no more than their effects
_GOAL = 60.0  # the stake of a goal that cannot be tried again


def make_plan(built: Built, agent: Agent) -> Plan:
    """All that this agent knows of these tables."""
    tables = built.tables
    goals = [action for route in built.routes for action in route]
    reader, odds = Reader(tables), Odds(built)
    supply = Supply(reader, goals)
    journey = Journey(reader, [supply.stops(route) for route in built.routes])
    fateful = [goal for goal in goals if agent.foresight and Verb.DOOM in reader.verbs(tables.actions[goal].failure)]
    demand = Demand(tables, odds, goals, fateful, journey.numbers)
    wanted = supply.wanted(goals)
    needs = supply.needs(wanted)
    values = Values(reader, odds, demand, Means(tables, demand, needs), agent)
    prospects = [Prospect(), *(_prospect(values, action, action in wanted) for action in range(1, tables.action_count))]
    options = GoalValues(values, supply, needs)
    firsts: dict[tuple[float, bool, bool], int] = {}
    for action, prospect in enumerate(prospects[1:], 1):
        prospect.alike = firsts.setdefault((prospect.stake, prospect.retry, tables.actions[action].locked), action)
        if tables.actions[action].reads_successes:
            prospect.ample_draw = values.ample_draw(tables.actions[action], options.worth_of_a_success(action))
        if prospect.wanted:
            enablers = supply.span(supply.enablers(action))
            prospect.first_enabler, prospect.end_enabler = enablers.first, enablers.end
            pays_from_hand = Verb.DISCARD_FROM_HAND in reader.verbs(tables.actions[action].success)
            prospect.ample_draw = max(prospect.ample_draw, int(pays_from_hand and not tables.actions[action].locked))
    anyone = Suitability()
    tests_characters = any(condition.test == Test.CHARACTER for condition in tables.conditions)
    final_types = sum({tables.actions[route[-1]].type_bit for route in built.routes if route and agent.foresight})
    appraisals: list[Appraisal] = []
    for index, card in enumerate(tables.cards):
        is_copy = index > 0 and card is tables.cards[index - 1]
        appraisals.append(appraisals[-1] if is_copy else _appraise(values, card, prospects, final_types))
    errands = _locate(tables, supply, prospects)
    roads = Roads(values, appraisals, wanted)
    gains = [
        one.worth + one.food * (agent.food_worth if one.quarry else 1) - one.outlay - agent.errand_margin
        for one in prospects
    ]
    locales, nearby = roads.locales(errands, gains)
    remedies = [supply.span(supply.of_condition(index)) for index in range(len(tables.conditions))]
    ranks = _ranks(tables, appraisals)
    ends = accumulate((len(route) for route in built.routes), initial=0)
    routes = [supply.goals(route) for route in built.routes]
    last_goals = [route[-1] if route else Goal() for route in routes if agent.counting]
    endings = [values.ending(goal.action) for goal in last_goals]
    bannered = {entry.number for entry in tables.banners} | {op.subject for op in tables.ops if op.verb in _BANNERS}
    weights = {name: getattr(agent, name) for name in slots(Weights) if name in Agent.model_fields}
    return Plan(
        weights=Weights(random=agent.policy == "random", first_time=agent.knowledge == "first-time", **weights),
        paranoia=-values.number(tables.rules.paranoid).total if tables.rules.paranoid else 0.0,
        final_types=final_types,
        fateful_types=final_types & sum({tables.actions[goal].type_bit for goal in fateful}),
        common_types=demand.common_types(),
        edge_count=len(roads.edges),
        curse_count=len(built.routes),
        routes=[Span(first=first, end=end) for first, end in pairwise(ends)],
        goals=[goal for route in routes for goal in route],
        endings=endings,
        outlooks=[
            chance
            for goal, ending in zip(last_goals, endings, strict=True)
            for chance in outlook(odds, tables.actions[goal.action], ending, max(1, goal.until))
        ],
        misses=odds.misses,
        prospects=prospects,
        suitabilities=[
            _suitability(values, supply, action) if tests_characters else anyone for action in tables.actions
        ],
        appraisals=appraisals,
        ranks=ranks,
        keep_ranks=[0 if card.kind == Kind.CURSE else rank for card, rank in zip(tables.cards, ranks, strict=True)],
        option_values=list(map(options.option, tables.options)),
        tests_characters=tests_characters,
        has_repairs=any(prospect.repairs for prospect in prospects),
        fireside_types=_fireside_types(tables),
        number_worth=[
            options.number_worth(number) if number in bannered else 0.0 for number in range(len(tables.numbers))
        ],
        locales=locales,
        nearby=nearby,
        edges=roads.edges,
        remedies=remedies,
        suppliers=supply.suppliers,
    )


def _locate(tables: Tables, supply: Supply, prospects: list[Prospect]) -> dict[int, int]:
    """Tell each prospect where its card is found. The result is each site's best errand."""
    errands: dict[int, int] = {}
    for index, card in enumerate(tables.cards):
        for action in range(card.first_action, card.end_action):
            prospect = prospects[action]
            prospect.end_card = index + 1
            if prospect.first_card:
                continue
            homes = supply.homes.get(card.number, []) if card.number else []
            span = supply.span(supply.of_card(card))
            prospect.first_card, prospect.home = index, homes[0] if homes else 0
            prospect.first_supplier, prospect.end_supplier = span.first, span.end
            for site in homes if prospect.purpose == Purpose.GAIN and index < _end_of_first_stack(tables, card) else ():
                if _net(prospect) > _net(prospects[errands.get(site, 0)]):
                    errands[site] = action
    return errands


def _end_of_first_stack(tables: Tables, card: Card) -> int:
    """Gold cards are not there to begin with."""
    stack = tables.stacks[tables.numbers[card.number].green or card.stack]
    return stack.first + stack.size


def _net(prospect: Prospect) -> float:
    return prospect.worth + prospect.food - prospect.outlay


def _prospect(values: Values, action: int, wanted: bool) -> Prospect:
    printed, reader = values.tables.actions[action], values.reader
    success, retry = values.success(action), values.can_retry(action)
    gains = reader.likely(printed.success)
    discards = sum(op.amount * times for op, times, *_ in gains if op.verb == Verb.DISCARD)
    outcomes = gains + reader.likely(printed.failure)
    return Prospect(
        worth=success.worth,
        food=success.food,
        raw=values.raw_food(action),
        toll=round(min(printed.cost + printed.need + discards, _DEAREST_TOLL)),
        quarry=values.is_quarry(action),
        stake=values.stake(action) + (_GOAL if wanted and not retry else 0),
        outlay=values.outlay(action),
        purpose=_purpose(values, action, wanted),
        retry=retry,
        wanted=wanted,
        travels=values.travels(action),
        opens=values.opens(action),
        gathers=printed.crafts or any(op.verb in TAKING and values.number(op.subject).total > 1 for op, *_ in outcomes),
        repairs=any(op.verb == Verb.REPAIR for op, *_ in gains),
        spreads=any(one.for_everyone for one in outcomes),
    )


def _suitability(values: Values, supply: Supply, printed: Action) -> Suitability:
    """The characters for whom a `character is` makes the action's effects better or worse."""
    suits, reader = Suitability(), values.reader
    tested: list[tuple[int, float]] = [
        (index, sum(values.op(op).total + _GOAL * supply.leads_on(op) for op in body))
        for index, body in reader.tests(printed.success) + reader.tests(printed.failure)
    ]
    tested += [
        (effect.condition, -1 if effect.hinders else 1)
        for effect in values.tables.modifiers
        if effect.condition and (effect.early_types | effect.late_types) & printed.type_bit
    ]
    for index, worth in tested:
        for part in (values.tables.conditions[part] for part in reader.parts(index)):
            if part.test == Test.CHARACTER and worth:
                suits.favoured |= ((worth > 0) != part.negated) << part.subject
                suits.punished |= ((worth > 0) == part.negated) << part.subject
    return suits


def _fireside_types(tables: Tables) -> int:
    types = 0
    for effect in tables.modifiers:
        condition = tables.conditions[effect.condition]
        if condition.test == Test.NEAR and 1 << condition.subject == FIRE:
            types |= effect.early_types | effect.late_types
    return types


def _purpose(values: Values, action: int, wanted: bool) -> Purpose:
    printed = values.tables.actions[action]
    if printed.target_kind != TargetKind.NOTHING:
        return Purpose.NONE
    if printed.crafts:
        return Purpose.CRAFT
    if Verb.LIGHT_FIRE in values.reader.verbs(printed.success):
        return Purpose.FIRE
    if printed.eats and values.success(action).food and action in values.bearers and values.bearers[action].durability:
        return Purpose.EAT
    voluntary = not printed.mandatory and not values.travels(action)
    gain = values.success(action)
    return Purpose.GAIN if voluntary and gain.total > 0 and (gain.food > 0 or not wanted) else Purpose.NONE


def _appraise(values: Values, card: Card, prospects: list[Prospect], final_types: int) -> Appraisal:
    tables = values.tables
    actions = range(card.first_action, card.end_action)
    purposes = {prospects[action].purpose: action for action in reversed(actions)}
    moves = [action for action in actions if tables.actions[action].target_kind == TargetKind.CHAIN]
    waits = [action for action in actions if not tables.actions[action].success and card.kind == Kind.TERRAIN]
    worth = values.card(card).total
    chores = [action for action in actions if prospects[action].purpose]
    in_hand = [action for action in chores if tables.actions[action].crafts or not card.durability]
    in_item = [action for action in chores if not tables.actions[action].crafts or not card.durability]
    return Appraisal(
        worth=worth,
        in_hand=values.in_hand(card),
        removal=values.relief(card) or (0.0 if card.kind == Kind.TEMPORARY else -max(0.0, worth)),
        per_use=worth / max(1, card.durability),
        meal=purposes.get(Purpose.EAT, 0),
        lighter=purposes.get(Purpose.FIRE, 0),
        move=min(moves, key=values.outlay, default=0),
        wait=min(waits, key=values.outlay, default=0),
        hand_chore=_link(prospects, in_hand),
        item_chore=_link(prospects, in_item),
        reserved=card.kind == Kind.BONUS and card.affects & final_types != 0 and card.affects.bit_count() <= _FEW_TYPES,
        gains=Purpose.GAIN in purposes,
        useful=card.kind not in _PASSING or card.first_modifier < card.end_modifier or card.resources != 0,
    )


def _link(prospects: list[Prospect], chores: list[int]) -> int:
    """Have each chore name the next, and give the first."""
    for action, following in pairwise(chores):
        prospects[action].next_chore = following
    return chores[0] if chores else 0


def _ranks(tables: Tables, appraisals: list[Appraisal]) -> list[int]:
    ranks = [NO_SKILL] * len(tables.cards)
    skills = [index for index, card in enumerate(tables.cards) if card.kind in (Kind.SKILL, Kind.CURSE)]
    for rank, index in enumerate(sorted(skills, key=lambda index: appraisals[index].in_hand), 1):
        ranks[index] = rank << CARD_BITS | index
    return ranks
