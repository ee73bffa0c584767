"""Every kind of stored file still opens if it contains weights that have since been removed."""

import json

import pytest

import sim7c
from sim7c.content.language.weights import Agent
from sim7c.content.readers.agentfiles import with_agent_files
from sim7c.content.setup import combined_agent
from tests.support.workbooks import save_workbook

STORED = {
    **{"caution": 1.25, "backup": True, "thumb": 0.5, "scarcity": 0.567, "keep_margin": 0.0, "die_price": 0.663},
    **{"foresight": 1.1, "waste": 0.993, "fire_room": 0.922, "fire_margin": -0.204, "food_room": 0.343},
    **{"food_worth": 2.72, "reluctance": 0.669},
}
AS_TOML = "".join(f"{name} = {json.dumps(value)}\n" for name, value in STORED.items())
EXPECTED = Agent(caution=1.25)


def test_an_agent_file(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(AS_TOML)
    scenario = with_agent_files(sim7c.load("bloody-hunt"), [str(path)])
    assert combined_agent(scenario.content, str(path)) == EXPECTED


def test_the_agents_of_a_scenario(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(f'format = 1\n[agents.mine]\n{AS_TOML}[agents.twin]\nlike = "mine"\n')
    agents = sim7c.load(path).content.agents
    assert agents["mine"] == agents["twin"] == EXPECTED


def test_the_settings_of_a_workbook(tmp_path):
    rows = [["setting", "value"], *([f"agents.mine.{name}", value] for name, value in STORED.items())]
    cards = [["card", "kind", "number"], ["shore", "terrain", "010"]]
    save_workbook(tmp_path / "mine.xlsx", Cards=cards, Curse=[["curse", "start"], ["mine", "010"]], Rules=rows)
    assert sim7c.load(tmp_path / "mine.xlsx").content.agents["mine"] == EXPECTED


def test_the_scenario_in_a_saved_result():
    saved = sim7c.load("bloody-hunt").to_dict()
    saved["content"]["agents"]["steady"] |= STORED
    assert sim7c.Scenario.from_dict(saved, "games.parquet").content.agents["steady"] == EXPECTED


def test_an_override_cannot_name_a_removed_weight():
    with pytest.raises(sim7c.InputError, match='unknown key "thumb"'):
        sim7c.load("bloody-hunt", overrides=["agents.steady.thumb=1"])
