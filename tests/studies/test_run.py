"""`run`, its saved results and `replay`. Tables are checked against plain sums over the rows of the games."""

import json
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import permutations

import pandas as pd
import pyarrow.parquet as pq
import pytest

from sim7c import InputError, load, read_results, replay, run
from sim7c.runner import CellSpec, Keep, Tally, Variant, saved
from sim7c.runner.pool import Pool
from tests.support.command import CASES, IN_A_PROCESS, LEDGE, ROOT, ledge_with, sim7c

LEDGE_SOLO = 0.366893  # by enumeration
GODDESS = "voracious-goddess"


@pytest.fixture(scope="module")
def goddess(tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "games.parquet"
    return run(GODDESS, players="1,3", mode="normal,easy", games=150, seed=4, out=out)


def each_cell(result, name):
    table = result.tables[name]
    for (players, mode), games in result.games.groupby(["players", "mode"], observed=True):
        yield table[(table["players"] == players) & (table["mode"] == mode)], games


def test_json_has_a_cell_for_each_combination_and_the_keys_of_the_contract():
    printed = sim7c("run", LEDGE, "--players=1-2", "--mode=normal,easy+prodigy", "--agent=steady,random", "--json").json
    assert len({(cell["players"], cell["mode"], cell["agent"]) for cell in printed["cells"]}) == 8
    first = printed["cells"][0]
    assert (first["curse"], first["games"], first["stalled"]) == ("ledge", 10_000, 0)
    assert first["low"] < first["win_rate"] == first["wins"] / 10_000 < first["high"]
    assert first["win_rate"] == pytest.approx(LEDGE_SOLO, abs=0.016)
    assert first["mean_cards"] == pytest.approx(3 * first["mean_actions"])  # every climb is locked at 3
    assert printed["seconds"] > 0


def test_the_table_shows_the_interval_and_what_it_rests_on():
    shown = sim7c("run", LEDGE, "--mode", "hardcore", "--games", 500).out
    cell = run(LEDGE, mode="hardcore", games=500).summary.iloc[0]
    assert f"{cell.low * 100:.1f}–{cell.high:.1%}" in shown
    assert "the mode hardcore" in " ".join(shown.split())
    assert "No stand-in" in sim7c("run", LEDGE, "--games", 5).out


@pytest.mark.parametrize("budget", [{"games": 230}, {"precision": 0.05}])
def test_one_seed_gives_the_same_on_any_threads_and_blocks(tmp_path, monkeypatch, budget):
    monkeypatch.setattr(saved, "_GROUP_ROWS", 100)
    results, scenario = [], load(GODDESS)
    for threads, block in [(1, None), (2, None), (2, 1), (3, 37)]:
        monkeypatch.setattr("sim7c.runner.session.Pool", partial(Pool, block=block))
        results.append(run(scenario, players=2, threads=threads, out=tmp_path / f"{len(results)}.parquet", **budget))
    for other in results[1:]:
        pd.testing.assert_frame_equal(other.games, results[0].games)
        for name, table in other.tables.items():
            pd.testing.assert_frame_equal(table, results[0].tables[name], check_exact=True)
    assert not run(scenario, players=2, seed=1, **budget).summary.equals(results[0].summary)


def test_counts_merge_in_any_order():
    cell = Variant(CellSpec(load(LEDGE), 1, "immortal", "steady")).built()
    whole = Tally.of(cell.play(0, 0, 300), 0, Keep.DETAILS)
    for spans in permutations([(0, 1), (1, 280), (281, 19)]):
        total = Tally()
        for first, count in spans:
            total.add(Tally.of(cell.play(0, first, count), first, Keep.DETAILS))
        assert total.to_dict() == whole.to_dict()


@pytest.mark.parametrize("budget", [{"games": 400}, {"precision": 0.03}])
def test_intervals_cover_the_exact_rate(budget):
    scenario = load(LEDGE)
    found = [run(scenario, seed=seed, threads=1, **budget).to_dict()["cells"][0] for seed in range(200)]
    assert 0.92 <= sum(cell["low"] <= LEDGE_SOLO <= cell["high"] for cell in found) / 200 <= 0.99


def test_precision_plays_each_cell_as_long_as_it_needs():
    normal, prodigy = sim7c("run", LEDGE, "--mode", "normal,prodigy", "--precision", 0.005, "--json").json["cells"]
    assert max(cell["high"] - cell["low"] for cell in (normal, prodigy)) <= 0.01
    assert normal["games"] == pytest.approx(1.96**2 * LEDGE_SOLO * (1 - LEDGE_SOLO) / 0.005**2, rel=0.05)
    assert prodigy["games"] < normal["games"] / 10


def test_a_precision_out_of_reach_is_said_so():
    finished = sim7c("run", LEDGE, "--precision", 0.001, "--games", 300, "--json")
    assert (finished.json["precision_reached"], finished.json["cells"][0]["games"]) == (False, 300)
    assert "ran out" in finished.err


def test_the_summary_agrees_with_the_rows(goddess):
    for summary, games in each_cell(goddess, "summary"):
        cell = summary.iloc[0]
        assert list(games["game"]) == list(range(150))
        assert (cell.wins, cell.lost_draw) == (games["won"].sum(), (games["outcome"] == "lost_draw").sum())
        assert cell.wins + cell.losses + cell.stalled == 150
        means = games[["actions", "cards", "revivals"]].mean()
        assert [cell.mean_actions, cell.mean_cards, cell.mean_revivals] == pytest.approx(list(means))


def test_survival_is_the_share_not_lost(goddess):
    for curve, games in each_cell(goddess, "survival"):
        lost = games["outcome"].str.startswith("lost")
        for point in curve.iloc[::-17].itertuples():
            over = games["actions"] <= point.actions
            assert point.survival == pytest.approx(1 - (over & lost).mean())
            assert (point.won, point.playing) == pytest.approx(((over & games["won"]).mean(), 1 - over.mean()))
            assert point.low <= point.survival <= point.high
        assert list(curve.loc[:, "playing":"stalled"].sum(axis="columns")) == pytest.approx([1] * len(curve))


def test_the_other_tables_agree_with_the_rows(goddess):
    for places, games in each_cell(goddess, "lost_at"):
        sites = games.loc[games["outcome"].str.startswith("lost"), "site"].astype(str).value_counts()
        assert dict(zip(places["site"], places["losses"], strict=True)) == dict(sites)
    for spending, games in each_cell(goddess, "spending"):
        assert spending["drawn"].sum() == pytest.approx(games["cards"].mean())
    for revivals, games in each_cell(goddess, "revivals"):
        assert dict(zip(revivals["revivals"], revivals["games"], strict=True)) == dict(games["revivals"].value_counts())
    for examples, games in each_cell(goddess, "examples"):
        losses = games[games["outcome"].str.startswith("lost")].sort_values(["actions", "game"])
        assert list(examples.loc[examples["example"] == "worst loss", "game"]) == list(losses["game"][:1])


def test_the_deck_table_follows_a_deck_that_only_shrinks():
    deck = run(CASES / "endurance.toml", games=50).tables["deck"]
    assert list(deck["mean_deck"][:16]) == list(range(45, -1, -3))
    assert list(deck["actions"][:16]) == list(range(16))


def test_a_stalled_game_is_neither_dropped_nor_lost():
    result = run(CASES / "endurance.toml", games=40, overrides=["rules.action_cap=10"])
    assert list(result.summary.loc[0, ["games", "wins", "losses", "stalled"]]) == [40, 0, 0, 40]
    assert list(result.survival.iloc[-1][["survival", "stalled"]]) == [1, 1]


def test_loyal_and_traitor_wins_are_apart(tmp_path):
    result = run(LEDGE, players="1-2", mode="normal,traitor", games=3000, out=tmp_path / "t.parquet")
    assert result.summary[["players", "mode"]].values.tolist() == [[1, "normal"], [2, "normal"], [2, "traitor"]]
    cell, games = result.summary.iloc[-1], result.games[result.games["mode"] == "traitor"]
    assert cell.traitor_games / 3000 == pytest.approx(2 / 7, abs=0.03)
    assert 0 < cell.traitor_wins == (games["traitor"] & games["outcome"].str.startswith("lost")).sum()
    shown = sim7c("run", LEDGE, "--players", "1-2", "--mode", "traitor", "--games", 100)
    assert "traitor win" in shown.out
    assert "its rows start at 2" in shown.err


def test_a_saved_run_is_stamped_and_reads_back(goddess):
    stamp = json.loads(pq.read_schema(goddess.path).metadata[b"sim7c"])
    assert (stamp["format"], stamp["seed"], stamp["content_hash"]) == (1, 4, load(GODDESS).digest)
    assert stamp["rules_version"] == goddess.rules_version
    back = read_results(goddess.path)
    assert back.to_dict() == goddess.to_dict()
    for name, table in back.tables.items():
        pd.testing.assert_frame_equal(table, goddess.tables[name])


def test_a_result_never_takes_the_rows_of_a_later_run(tmp_path):
    first = run(LEDGE, games=5, out=tmp_path / "games.parquet")
    run(LEDGE, games=6, out=tmp_path / "games.parquet")
    with pytest.raises(InputError, match="another run"):
        _ = first.games


def test_other_files_are_not_taken_for_results(tmp_path):
    pd.DataFrame({"game": [1]}).to_parquet(tmp_path / "other.parquet")
    (tmp_path / "text.parquet").write_text("game\n1\n")
    for name, cause in [("other", "not a result"), ("text", "cannot read it"), ("none", "no such file")]:
        with pytest.raises(InputError, match=cause):
            read_results(tmp_path / f"{name}.parquet")


def test_a_failed_run_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    (tmp_path / "games.parquet").write_text("earlier")
    monkeypatch.setattr(pq.ParquetWriter, "write_table", full_disk)
    assert "No space left" in sim7c("run", LEDGE, "--out", tmp_path / "games.parquet", "--force").refusal
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("games.parquet", "earlier")]


def test_any_game_replays_as_it_was_played(goddess):
    for row in goddess.games.iloc[::149].itertuples():
        options = {"players": row.players, "mode": row.mode}
        from_file = replay(goddess.path, row.game, **options)
        assert (from_file.outcome, from_file.actions) == (row.outcome, row.actions)
        assert (len(from_file.summary), from_file.summary["drawn"].sum()) == (row.actions, row.cards)
        assert from_file.summary["deck"].iloc[-1] == row.deck
        assert replay(GODDESS, row.game, seed=4, **options).events == from_file.events


def test_a_saved_run_replays_without_its_scenario_file(tmp_path):
    path = ledge_with(tmp_path)
    result = run(path, games=9, seed=8, overrides=["cards.shore.actions.climb.cost=2"], out=tmp_path / "r.parquet")
    path.unlink()
    printed = sim7c("replay", result.path, 8, "--json").json
    assert (printed["seed"], printed["actions"]) == (8, result.games["actions"][8])
    assert "there is no 9" in sim7c("replay", result.path, 9).refusal


def test_a_replay_needs_one_cell(goddess):
    assert "give --players (one of 1, 3)" in sim7c("replay", goddess.path, 0).refusal
    assert "it has 1, 3, and not 2" in sim7c("replay", goddess.path, 0, "--players", 2).refusal
    assert "its own seed" in sim7c("replay", goddess.path, 0, "--seed", 2).refusal
    assert "one player count" in sim7c("replay", LEDGE, 0, "--players", "1-2").refusal


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGINT for a child process")
@pytest.mark.parametrize("while_compiling", [False, True])
def test_ctrl_c_stops_the_run_and_leaves_no_file(tmp_path, monkeypatch, goddess, while_compiling):
    out = tmp_path / "out"
    out.mkdir()
    if while_compiling:
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    command = [*IN_A_PROCESS, "run", GODDESS, "--games", str(10**9), "--out", out / "games.parquet"]
    hearing = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background shell ignores it
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, preexec_fn=hearing) as process:
        try:
            if while_compiling:
                assert "Compiling" in process.stderr.readline()
            while not while_compiling and process.poll() is None and not any(map(has_data, out.iterdir())):
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=10) == 130
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()
    assert {path.suffix for path in out.iterdir()} <= {".checkpoint"}


def has_data(path):
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False
