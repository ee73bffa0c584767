"""The studies give the answers that a designer expects on a whole curse with a deadline."""

import sim7c
from tests.support.command import CASES

TIMER = CASES / "ways" / "timer.toml"
TIDE_RULES = "cards.tide-clock.effects"


def differences(*changes):
    result = sim7c.compare(TIMER, change=changes, each=True, games=500)
    return result.summary["difference"].tolist()


def test_neither_less_food_nor_a_worse_trap_helps_against_the_tide():
    assert max(differences("cards.goose-marsh.events=[]", "cards.quicksand.actions.pull.cost=4")) <= 0.01


def test_an_easier_second_ending_does_no_harm():
    assert min(differences("cards.lighthouse.actions.burn-heart.need=5")) >= -0.01


def test_explain_names_the_tide_and_only_true_harms():
    result = sim7c.explain(TIMER, games=200)
    causes, last_stage = result.to_dict()["causes"], result.to_dict()["stages"][-1]
    assert "ticks of “tide” to spare" in result.findings[0]
    assert any(cause["path"].startswith(TIDE_RULES) for cause in causes)
    assert not any("take 00" in cause["text"] or "reveal" in cause["text"] for cause in causes)
    assert max(cause["times"] for cause in causes) < last_stage["actions"]
