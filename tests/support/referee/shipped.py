"""Cells that put every shipped curse in every mode, with the player counts and house rules spread over them."""

from functools import cache, partial
from itertools import cycle

import numpy as np

from sim7c.content.loading import load
from sim7c.content.readers.sources import shipped_curses
from sim7c.content.scenario import Scenario
from sim7c.engine.games import Cell, Outcome
from tests.support.command import LEDGE
from tests.support.scenarios import hasty

MODES = ("normal", "easy", "prodigy", "hardcore", "immortal", "traitor", "easy+prodigy+traitor")
_SCHEDULE = {
    "out": {"after": 4, "event": "leave", "player": 2},
    "new": {"after": 9, "event": "join"},
    "back": {"after": 15, "event": "return", "player": 2},
}
_FIFTH = {"items": 1, "item_size": 2, "skill_hand": 2, "bonus_hand": 1}
_HOUSES = (
    ({}, {}),
    ({"table_size": 4, "save_interval": 12}, {}),
    ({"five_players": _FIFTH}, _SCHEDULE),
    ({"halves": "single", "paranoia": False, "banish_grounds": False, "auto_success": 6, "revivals": 2}, {}),
    ({"strain": 30}, {}),
    ({"strain": -25}, {}),
)
_ENDLESS_CAP = 400  # an immortal party at random would wander to the usual cap


@cache
def _saved(curses):
    return load(curses).to_dict()


def _cell(curses, players, mode, house, agent):
    saved, (rules, schedule) = _saved(curses), house
    rules = saved["content"]["rules"] | rules | ({"action_cap": _ENDLESS_CAP} if mode == "immortal" else {})
    content = saved["content"] | {"rules": rules, "schedule": schedule, "agents": hasty(saved["content"]["agents"])}
    return Cell(Scenario.from_dict(saved | {"content": content}, curses), players, mode, agent)


def shipped_agents():
    """Every agent that plays in a way of its own, and the best of them without the map."""
    agents = load(LEDGE).content.agents
    return [*(name for name in agents if name == "steady" or agents[name] != agents["steady"]), "expert+first-time"]


def shipped_cells():
    """Each is a function of the agent's name."""
    counts, houses = cycle((1, 2, 3, 4)), cycle(_HOUSES)
    for curses in (*shipped_curses(), "+".join(shipped_curses())):
        for mode in MODES:
            yield partial(_cell, curses, max(next(counts), 2 if "traitor" in mode else 1), mode, next(houses))


def check_rows(cell, block, *, may_chain):
    """The rows of many games agree with the settings, and with the counts that were kept beside them."""
    rows, actions, mode = block.rows, block.statistics["actions"], cell.settings
    outcome, lengths = rows["outcome"], rows["actions"]
    assert set(outcome) <= set(Outcome) - {Outcome.PLAYING}
    assert may_chain or Outcome.STALLED_CHAIN not in outcome
    assert (lengths <= cell.scenario.content.rules.action_cap).all()
    assert (lengths[outcome == Outcome.STALLED_CAP] == cell.scenario.content.rules.action_cap).all()
    cursed = np.isin(outcome, (Outcome.LOST_DRAW, Outcome.LOST_DISCARD))
    assert (rows["deck"][cursed] == 0).all()
    if mode.endless:
        assert not cursed.any()
    else:
        assert (rows["revivals"] <= mode.revivals).all()
        assert (rows["revivals"][cursed] == mode.revivals).all()
    assert mode.traitors or not rows["traitor"].any()
    hidden = [index for index, name in enumerate(cell.names.actions) if _is_hidden(cell.scenario.content, name.path)]
    assert actions["taken"].sum() - actions["taken"][hidden].sum() == lengths.sum()
    assert actions["drawn"].sum() == rows["cards"].sum()
    assert (actions["failed"] <= actions["taken"]).all()
    assert len(block.statistics["deck_sizes"]) == lengths.max()


def _is_hidden(content, path):
    section, *keys = path.split(".")
    return section == "cards" and content.cards[keys[0]].actions[keys[2]].secret == "hidden"
