"""The studies on a curse whose clock is its limit, against figures worked out by hand."""

import pytest

import sim7c
from tests.support.scenarios import scenario

TRIGGERS = ["after each climb: count tide 2", "after each action: if tide >= 20: doom own"]


def stairs(*more_effects):
    """Six sure steps of two ticks each lift the curse. The fifth leaves the tide at 10, which is 10 short of doom."""
    step = {"type": "climb", "success": ["count steps", *more_effects, "if steps >= 6: lift own"]}
    return scenario(
        cards={
            "foot": {"kind": "terrain", "number": "010", "actions": {"step": step}},
            "clock": {"kind": "quest", "number": "011", "effects": TRIGGERS},
        },
        deck={"common": {"-": 39}},
        curses={"own": {"start": "010", "route": ["foot.step"], "setup": ["take 011"]}},
    )


def test_the_margin_leads_with_the_clock_s_slack():
    result = sim7c.margin(stairs(), games=100)
    (row,) = result.to_dict()["cells"]
    # A head start of 9 ticks is always survived, and one of 10 never.
    assert (row["counter"], row["slack"]) == ("tide", pytest.approx(9.5))
    assert "ticks of “tide” to spare" in result.findings[0]


def test_a_run_has_the_counters_over_time_and_at_the_end(tmp_path):
    result = sim7c.run(stairs(), games=20, out=tmp_path / "games.parquet")
    assert result.tables["clocks"]["mean"].tolist() == [0, 2, 4, 6, 8, 10]
    assert result.games[["counter_steps", "counter_tide"]].drop_duplicates().values.tolist() == [[6, 10]]
    assert sim7c.read_results(tmp_path / "games.parquet").tables["clocks"].equals(result.tables["clocks"])


def test_explain_counts_an_effect_only_when_its_condition_holds():
    causes = sim7c.explain(stairs("if steps = 2 or steps = 4: count tide 5"), games=100).to_dict()["causes"]
    assert {cause["text"]: cause["times"] for cause in causes} == {
        "if steps = 2 or steps = 4: count tide 5": 2,
        TRIGGERS[0]: 5,
        TRIGGERS[1]: 1,
    }


DEADLINE = "cards.clock.effects.2"


def test_a_comparison_of_margins_is_in_ticks_of_the_limiting_clock():
    result = sim7c.compare(stairs(), change=f"{DEADLINE}=16", scale="margin", games=100)
    (row,) = result.to_dict()["differences"]
    assert (row["counter"], row["difference_cards"]) == ("tide", None)
    assert [row["margin_before"], row["margin_after"], row["difference"]] == pytest.approx([9.5, 5.5, -4])
    assert "harder by 4.0 ticks of “tide”" in row["verdict"]
    assert "points" not in result.to_text() and "cards to spare" not in result.to_text()


def test_the_margin_of_a_way_is_in_ticks_of_the_limiting_clock():
    result = sim7c.ways(stairs(), games=100)
    (row,) = result.to_dict()["ways"]
    assert (row["counter"], row["margin"]) == ("tide", pytest.approx(9.5))
    assert "ticks of “tide”" in " ".join(result.to_text().split())


def test_an_edit_that_stops_the_clock_leaves_no_slack_to_measure():
    result = sim7c.compare(stairs(), change="cards.clock.effects=[]", scale="margin", games=100)
    assert "the clock is no danger" in result.findings[0]


def test_a_sweep_of_margins_is_in_ticks_of_the_limiting_clock():
    result = sim7c.sweep(stairs(), vary=f"{DEADLINE}=8..20:6", scale="margin", games=100)
    assert result.summary["margin"].tolist() == pytest.approx([-2.5, 3.5, 9.5])
    assert set(result.summary["counter"]) == {"tide"} and "ticks of “tide”" in " ".join(result.to_text().split())
