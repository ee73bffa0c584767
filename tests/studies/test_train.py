"""train, and agents in files."""

import os
import subprocess
import tomllib

import pytest

from sim7c import compare, load, replay, run, train
from tests.support.command import IN_A_PROCESS, LEDGE, sim7c

GAMBLE = LEDGE.with_name("gamble.toml")
BELL = LEDGE.parent / "bell" / "bell.toml"
OPTIMUM = 0.520089


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "my.own+best.toml"
    path.write_text('like = "reckless"\ncaution = 3.0\n')
    return path


def wins(**options):
    return run(GAMBLE, games=2000, **options).to_dict()["cells"][0]["wins"]


def scored(scenario=GAMBLE, **options):
    """The win rate that `run` gives for the same games."""
    return run(scenario, games=2000, **options).to_dict()["cells"][0]["win_rate"]


def test_training_mends_a_poor_agent_and_the_file_plays_the_confirming_games(tmp_path):
    out, other = tmp_path / "trained.toml", tmp_path / "other.toml"
    other.write_text(f"format = 1\ninclude = ['{GAMBLE}']\ncards.shore.actions.climb.failure = ['discard 2']\n")
    sizes = {"generations": 10, "batch": 300, "games": 2000, "seed": 3, "break_even": False}
    result = train(GAMBLE, score=other, agent="reckless", weights="caution,skill", out=out, **sizes)
    taught, unseen = result.to_dict()["differences"]
    assert result.improved and result.held_out_gain["low"] > 0
    assert (taught["held_out"], unseen["held_out"]) == (False, True)
    assert taught["win_rate_after"] == pytest.approx(OPTIMUM, abs=0.06)
    assert taught["win_rate_after"] == scored(agent=out, seed=3)
    assert unseen["win_rate_before"] == scored(other, agent="reckless", seed=3)
    assert tomllib.loads(out.read_text())["hunger"] == load(GAMBLE).content.agents["reckless"].hunger


def test_training_is_at_break_even_where_nearly_every_game_is_won():
    assert scored(BELL, agent="reckless") > 0.9
    result = train(BELL, agent="reckless", weights="caution,hunger", generations=8, batch=100, games=2000)
    (row,) = result.to_dict()["differences"]
    assert row["win_rate_before"] == pytest.approx(0.5, abs=0.1)
    assert row["win_rate_before"] == scored(BELL, agent="reckless", overrides=f"rules.strain={row['added_strain']}")
    assert result.improved and any("break-even" in finding for finding in result.findings)


def test_no_gain_is_claimed_where_nothing_is_decided():
    result = train(LEDGE, weights="caution", players="1,2", generations=2, batch=50, games=300)
    assert not result.improved and result.gain["difference"] == 0
    assert "no detectable gain" in result.findings[0]


def test_a_file_plays_as_its_weights_would(mine, tmp_path):
    assert wins(agent=mine) == wins(agent="reckless", overrides="agents.reckless.caution=3.0") != wins(agent="reckless")
    (tmp_path / "counter.toml").write_bytes("format = 1\r\ncounting = 20\r\n".encode("utf-16"))
    both = wins(agent=f"reckless+{tmp_path / 'counter.toml'}")
    assert both == wins(agent="reckless", overrides="agents.reckless.counting=20") != wins(agent="reckless")


def test_agent_files_are_not_listed_as_changes_between_two_versions(mine, tmp_path):
    (tmp_path / "second.toml").write_text("caution = 2.0")
    result = compare(GAMBLE, GAMBLE, agent=[mine, tmp_path / "second.toml"], games=20)
    assert result.to_dict()["changes"] == []


def test_a_saved_run_replays_without_the_file(mine, tmp_path):
    run(GAMBLE, agent=mine, games=5, out=tmp_path / "games.parquet")
    expected = replay(GAMBLE, 3, agent=str(mine))
    mine.unlink()
    assert replay(tmp_path / "games.parquet", 3).transcript == expected.transcript


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve"],
        ["cards"],
        ["compare", "--change", "rules.revivals=1"],
        ["sweep", "--vary", "rules.revivals=0..1"],
        ["tune", "--vary", "rules.revivals=0..1", "--target", "0..1"],
        ["robust", "--worlds", 16, "--mode", "normal"],
        ["train", "--generations", 1, "--batch", 10],
    ],
)
def test_every_command_takes_a_file(arguments, mine):
    finished = sim7c(arguments[0], GAMBLE, *arguments[1:], "--agent", mine, "--games", 20, "--json")
    assert finished.code == 0, finished.err
    assert mine.name in finished.out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cation = 2", 'did you mean "caution"'),
        ("caution = 99", "caution: 99 is more than the limit"),
        ('like = "expret"', 'like: unknown agent "expret"'),
        ("[agents.mine]\ncaution = 2", "only weights"),
        ("format = 2", "unknown version"),
        ('like = "planner"\nknowledge = "first-time"', "cannot have rollouts"),
    ],
)
def test_a_faulty_file_is_refused(mine, text, cause):
    mine.write_text(text)
    refusal = sim7c("run", GAMBLE, "--agent", mine).refusal
    assert mine.name in refusal and cause in refusal


def test_the_starting_file_is_never_written(mine):
    assert "never altered" in sim7c("train", GAMBLE, "--agent", mine, "--out", mine).refusal


def test_training_many_weights_gives_the_same_agent_on_another_processor(tmp_path):
    """OPENBLAS_CORETYPE makes NumPy use the linear algebra routines of an older x86 processor."""
    names = train(GAMBLE, generations=1, batch=1, games=1).tables["weights"]["weight"]
    weights = ",".join([*names, "skill", "vagueness", "notice", "treachery"])
    command = ["train", GAMBLE, "--weights", weights, "--generations", "3", "--batch", "20", "--games", "20"]
    sim7c(*command, "--out", tmp_path / "here.toml")
    older_processor = os.environ | {"OPENBLAS_CORETYPE": "Nehalem"}
    subprocess.run([*IN_A_PROCESS, *command, "--out", tmp_path / "there.toml"], env=older_processor, check=True)
    assert (tmp_path / "here.toml").read_text() == (tmp_path / "there.toml").read_text()
