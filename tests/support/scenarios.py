"""Scenarios written as dictionaries, on top of the default rules, modes and agents alone."""

from functools import cache

from sim7c.content.loading import load
from sim7c.content.scenario import Scenario
from tests.support.command import LEDGE


def hasty(agents):
    """The same, but those that look ahead make only 4 rollouts."""
    return {name: agent | {"rollouts": min(agent.get("rollouts", 0), 4)} for name, agent in agents.items()}


@cache
def _defaults():
    content = load(LEDGE, overrides=["rules.skill_hand=[5, 3, 3, 2]", "rules.paranoia=true", "rules.saving=true"])
    tables = content.to_dict()["content"]
    tables["agents"] = hasty(tables["agents"])
    return {key: value for key, value in tables.items() if key not in ("deck", "cards", "curses")}


def scenario(*, curses, play=None, rules=None, modes=None, **tables):
    """It plays every curse that it defines, or those in `play`."""
    content = _defaults() | tables | {"curses": curses}
    content |= {"rules": content["rules"] | (rules or {}), "modes": content["modes"] | (modes or {})}
    return Scenario.from_dict({"curses": play or list(curses), "content": content}, "test")
