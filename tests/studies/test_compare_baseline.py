"""`baseline` changes the first side of a comparison alone."""

import pytest

import sim7c as api
from tests.support.command import LEDGE, ledge_with, sim7c

# Three cards never hold 9 successes and always hold 0. With the meal, five sure climbs cannot empty the deck.
HOPELESS, SURE = "cards.shore.actions.climb.need=9", "cards.shore.actions.climb.need=0"


def sides(row):
    return row["baseline"], row["variant"], row["win_rate_before"], row["win_rate_after"]


def test_each_side_gets_only_its_own_changes():
    (row,) = sim7c("compare", LEDGE, "--baseline", HOPELESS, "--change", SURE, "--games=50", "--json").json[
        "differences"
    ]
    assert sides(row) == (HOPELESS, SURE, 0, 1)


def test_changes_start_from_the_scenario_with_its_overrides_and_not_from_the_baseline():
    changes = ["cards.shore.actions.climb.need+=0", "cards.shore.actions.climb.need+=9"]
    result = api.compare(LEDGE, overrides=[SURE], baseline=HOPELESS, change=changes, each=True, games=50)
    expected = [(HOPELESS, changes[0], 0, 1), (HOPELESS, changes[1], 0, 0)]
    assert list(map(sides, result.to_dict()["differences"])) == expected


def test_a_baseline_alone_is_compared_with_the_unchanged_scenario():
    (row,) = api.compare(LEDGE, overrides=[HOPELESS], baseline=SURE, games=50).to_dict()["differences"]
    assert sides(row) == (SURE, "unchanged", 1, 0)


def test_a_baseline_leaves_a_second_scenario_alone(tmp_path):
    other = ledge_with(tmp_path, SURE)
    (row,) = api.compare(LEDGE, other, baseline=HOPELESS, games=50).to_dict()["differences"]
    assert sides(row) == (f"{LEDGE}, {HOPELESS}", str(other), 0, 1)


@pytest.mark.parametrize(
    ("baseline", "cause"), [("cards.shor.copies=2", 'unknown key "shor"'), ("easy", "write PATH=")]
)
def test_a_bad_baseline_is_named(baseline, cause):
    message = sim7c("compare", LEDGE, "--baseline", baseline).refusal
    assert f"{baseline}: " in message and cause in message
