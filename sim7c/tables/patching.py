"""Caches the rule tables built from scenarios, so that a slightly edited scenario need not be built again.

Cached tables are reused if only the costs of actions, or the successes that they need, have changed. Game modes that
differ only in numbers, such as their revivals, share their tables too.
"""

from dataclasses import replace

import numpy as np

from sim7c.content.language import schema
from sim7c.content.paths import Keys
from sim7c.content.scenario import Scenario
from sim7c.lru import keyed_cache
from sim7c.tables.build import MODE_LABELS, MODE_NUMBERS, Built, build, with_numbers_of
from sim7c.tables.codes import Verb
from sim7c.tables.layout import Tables
from sim7c.tables.records import pack

_SHAPES_KEPT = 48
_shapes = keyed_cache(_SHAPES_KEPT)


def tables_for(scenario: Scenario, players: int, mode: schema.Mode) -> Built:
    """Return the numeric tables that the rules kernel plays a scenario from.

    If cached tables differ only in the costs and required successes of actions, those numbers are updated instead of
    building everything again.

    The result shares data with the cache, so the caller must not modify it.
    """
    key = scenario.provenance.shape, scenario.curses, id(scenario.position), players

    def from_a_similar_mode() -> tuple[Scenario, Built]:
        shared_settings = mode.model_dump_json(exclude={*MODE_NUMBERS, *MODE_LABELS})
        source, similar = _shapes((key, shared_settings), lambda: (scenario, build(scenario, players, mode)))
        return source, with_numbers_of(mode, similar)

    first, built = _shapes((key, mode.model_dump_json()), from_a_similar_mode)
    if first.content is scenario.content:
        return built
    actions = list(built.tables.actions)
    for index, keys in built.priced.items():
        printed = _action_at(scenario.content, keys)
        cost, need = printed.cost_for(players), printed.need_for(players)
        if (cost, need) != (actions[index].cost, actions[index].need):
            actions[index] = replace(actions[index], cost=cost, need=need)
    return replace(built, tables=replace(built.tables, actions=actions))


def differ_only_in_amounts(first: Built, second: Built) -> bool:
    """Return whether two scenarios' tables are the same except for certain numbers.

    The numbers that may differ are the actions' costs and required successes, the forced-discard handicap
    (`rules.strain`), and how many cards an effect discards or recovers.
    """
    if first.derived is second.derived:
        return True
    return first.names == second.names and _without_amounts(first.tables) == _without_amounts(second.tables)


def _without_amounts(tables: Tables) -> bytes:
    packed = pack(tables)
    packed["actions"]["cost"] = packed["actions"]["need"] = packed["rules"]["strain"] = 0
    packed["ops"]["amount"][np.isin(packed["ops"]["verb"], (Verb.DISCARD, Verb.RECOVER))] = 0
    return packed.tobytes()


def forget_tables() -> None:
    """Empty the cache of built tables."""
    _shapes.cache_clear()


def _action_at(content: schema.Content, keys: Keys) -> schema.Action:
    section, name = keys[0], str(keys[1])
    if section == "areas":
        return content.areas[name].explore
    holder = content.cards[name] if section == "cards" else content.characters[name]
    return holder.actions[str(keys[3])]
