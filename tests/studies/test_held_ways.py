"""A variant holds its baseline's way, and leaves it only for a rival that both sides are then offered."""

import pytest

import sim7c
from sim7c.runner import CellSpec, Variant, way_choice
from sim7c.studies.common.held_ways import on_best_ways
from sim7c.tables.ways import Way
from tests.support.command import CASES
from tests.support.curses import generated_curse
from tests.support.directions import at_break_even, directed_edits, wrong_by
from tests.support.forks import fork

# On this fork the eastern branch is the better one, and either can be lost by running out of cards.
CLOSE = ["cards.start.on_reveal = ['discard 30']", "cards.north.actions.move.cost = 3"]
EAST_COST = "cards.east.actions.move.cost"


def pinned(tmp_path, terrains, *changes):
    """The win rate of `run` on the fork when the route leaves no choice."""
    route = f"curses.gate.route = {['010', *terrains, '014', 'gate.open']}"
    return sim7c.run(fork(tmp_path, *CLOSE, route), overrides=changes, games=400).summary["win_rate"][0]


@pytest.mark.parametrize(("name", "agent"), [("hub", "steady"), (2, "expert")])
def test_no_edit_with_a_known_direction_gets_the_wrong_sign(name, agent):
    scenario = at_break_even(sim7c.load(CASES / "ways" / "hub.toml") if name == "hub" else generated_curse(name), agent)
    edits = directed_edits(scenario, agent, 9)
    rows = sim7c.compare(scenario, change=edits, each=True, agent=agent, games=600).to_dict()["differences"]
    assert len(rows) == 9 and all(0.35 < row["win_rate_before"] < 0.65 for row in rows)
    assert [row["variant"] for row in rows if wrong_by(row, edits[row["variant"]]) > 0.03] == []
    assert sum(row["difference"] * edits[row["variant"]] for row in rows) > 0


def test_an_edit_that_ruins_the_held_branch_changes_the_way_and_both_effects_are_given(tmp_path):
    before, ruined = pinned(tmp_path, ["011"]), pinned(tmp_path, ["011"], f"{EAST_COST}=20")
    northern = pinned(tmp_path, ["012", "013"])
    assert ruined < northern < before
    result = sim7c.compare(fork(tmp_path, *CLOSE), change=f"{EAST_COST}=20", games=400)
    (row,) = result.to_dict()["differences"]
    assert (row["replanned"], row["baseline_replanned"]) == (True, False)
    assert row["difference"] == pytest.approx(northern - before)
    assert row["old_way_difference"] == pytest.approx(ruined - before)
    assert (
        "another way" in row["verdict"] and "On the old way" in row["verdict"] and "on the old way" in result.to_text()
    )

    result = sim7c.sweep(fork(tmp_path, *CLOSE), vary=f"{EAST_COST}=1..20:19", games=400)
    unchanged, changed = result.to_dict()["points"]
    assert (unchanged["replanned"], unchanged["old_way_difference"], changed["replanned"]) == (False, None, True)
    assert (changed["difference"], changed["old_way_difference"]) == (row["difference"], row["old_way_difference"])
    assert any(finding.startswith("The way changes") for finding in result.findings)


def test_after_a_large_edit_the_party_plans_anew_and_wins_as_often_as_in_a_run():
    lantern, edits = CASES / "ways/lantern.toml", ["areas.shore.explore.cost=5", "cards.t013.actions.move.cost=5"]
    (row,) = sim7c.compare(lantern, change=edits, games=1000).to_dict()["differences"]
    assert row["win_rate_after"] == sim7c.run(lantern, overrides=edits, games=1000).summary["win_rate"][0]
    assert not row["replanned"]


def test_a_baseline_takes_a_variants_rival_if_it_wins_more_there(tmp_path):
    cell = CellSpec(fork(tmp_path, *CLOSE), 1, "normal", "steady")
    eastern, northern = Variant(cell).played_way, Way((("010", "012", "013", "014", "gate.open"),))
    misled = Variant(cell, way=northern)
    variants = [misled, misled.edited("cards.north.actions.move.cost+=1")]
    (same, edited), baseline = on_best_ways(variants, misled, [eastern])
    assert same == baseline and baseline.played_way == edited.played_way == eastern
    assert edited.built().plan is baseline.built().plan


def test_only_an_edit_to_the_map_beyond_amounts_starts_a_search(tmp_path, monkeypatch):
    scenario, searched, remembered = fork(tmp_path, *CLOSE), [], way_choice._remembered
    sim7c.run(scenario, games=1)
    monkeypatch.setattr(way_choice, "_remembered", lambda *given: searched.append(1) or remembered(*given))
    for change in (f"{EAST_COST}=2", "cards.start.on_reveal=['discard 28']", "rules.revivals=1"):
        sim7c.compare(scenario, change=change, games=10)
    assert not searched
    tunnel = "cards.start.actions={ move = { cost = 1 }, crawl = { type = 'move', success = ['go 014'] } }"
    (row,) = sim7c.compare(scenario, change=tunnel, overrides=f"{EAST_COST}=4", games=200).to_dict()["differences"]
    assert searched and row["replanned"] and row["low"] > 0


def test_baseline_edits_and_a_second_file_hold_the_way_of_the_first_side(tmp_path):
    northern = pinned(tmp_path, ["012", "013"])
    first, second = (fork(tmp_path, *CLOSE).changed([f"{EAST_COST}={cost}"]) for cost in (20, 19))
    by_edits = sim7c.compare(fork(tmp_path, *CLOSE), baseline=f"{EAST_COST}=20", change=f"{EAST_COST}=19", games=400)
    for result in (by_edits, sim7c.compare(first, second, games=400)):
        (row,) = result.to_dict()["differences"]
        assert (row["win_rate_before"], row["win_rate_after"], row["replanned"]) == (northern, northern, False)


def test_a_changed_route_is_compared_as_it_is_written(tmp_path):
    route = "curses.gate.route=['010', '012', '013', '014', 'gate.open']"
    northern = pinned(tmp_path, ["012", "013"])
    (row,) = sim7c.compare(fork(tmp_path, *CLOSE), change=route, games=400).to_dict()["differences"]
    assert (row["win_rate_after"], row["replanned"], row["old_way_difference"]) == (northern, True, None)


def test_the_shares_of_two_changes_add_up_when_one_of_them_changes_the_way(tmp_path):
    first = fork(tmp_path, *CLOSE)
    second = first.changed([f"{EAST_COST}=20", "cards.hill.actions.move.cost=2"])
    result = sim7c.compare(first, second, games=400).to_dict()
    (whole,), shares = result["differences"], [row["difference"] for row in result["changes"]]
    assert whole["replanned"] and max(shares) < 0 and sum(shares) == pytest.approx(whole["difference"])


def test_a_shorter_way_that_bears_more_strain_is_never_worth_fewer_cards(tmp_path):
    """The north draws 24 cards and gets the whole pile back halfway. The east draws 10."""
    long_north = ["cards.north.actions.move.cost = 10", "cards.hill.actions.move.cost = 10", f"{EAST_COST} = 7"]
    rest = "cards.hill.actions.rest = { once = true, mandatory = true, success = ['recover 40'] }"
    scenario = fork(tmp_path, *long_north, rest, "curses.gate.route = ['012', '013', '014', 'gate.open']")
    east = "curses.gate.route=['011', '014', 'gate.open']"
    (row,) = sim7c.compare(scenario, change=east, scale="margin", games=400).to_dict()["differences"]
    assert row["difference"] > 0 and row["cards_after"] < row["cards_before"]
    assert 0.10 * row["difference"] < row["difference_cards"] < 0.24 * row["difference"]


def test_two_cells_that_differ_in_their_way_say_so(tmp_path):
    """With a larger party the eastern move is ruinous."""
    scenario = fork(
        tmp_path, *CLOSE, f"{EAST_COST} = [1, 20, 20, 20]", "curses.gate.ways.north.route = ['013', 'gate.open']"
    )
    (row,) = sim7c.compare(scenario, players="1-2", games=400).to_dict()["differences"]
    rates = sim7c.run(scenario, players="1-2", games=400).summary["win_rate"].tolist()
    assert [row["win_rate_before"], row["win_rate_after"]] == rates
    assert row["replanned"] and row["old_way_difference"] < row["difference"] and "another way" in row["verdict"]


def test_a_prize_that_the_way_leaves_out_is_valued_when_held_and_net_of_its_detour(tmp_path):
    """The charm halves the gate's cost, which saves fewer cards than the trip to the hill takes."""
    fork(tmp_path, *CLOSE)
    path = tmp_path / "charm.toml"
    path.write_text("""
        format = 1
        include = ["over.toml"]
        cards.key.effects = ["open: -2 cards"]
        cards.hill.actions.search = { once = true, success = ["take 020"] }
        cards.gate.actions.open.cost = 4
    """)

    def won(*changes):
        return sim7c.run(path, overrides=changes, games=1000).summary["win_rate"][0]

    fetching = "curses.gate.route=['010', '011', '014', '013', 'hill.search', 'gate.open']"
    result = sim7c.cards(path, only="key", games=1000)
    (card,), (prize,) = (result.to_dict()[table] for table in ("cards", "prizes"))
    assert (card["flag"], prize["card"], prize["fetched_by"]) == ("unseen", "key", "hill.search")
    assert prize["worth"] == pytest.approx(won(fetching) - won(fetching, "cards.key.effects=[]"))
    assert prize["net"] == pytest.approx(won(fetching) - won())
    assert prize["net_high"] < 0 < prize["low"]
    assert any("net of its detour" in finding for finding in result.findings)


def test_no_card_is_called_dead_on_few_games(tmp_path):
    path = tmp_path / "idle.toml"
    path.write_text(f"""
        format = 1
        include = ['{CASES / "ledge.toml"}']
        cards.paperweight = {{ kind = "skill", face = "*", effects = ["play music: +1 success"] }}
    """)

    def paperweight(**options):
        (row,) = sim7c.cards(path, only="paperweight", **options).to_dict()["cards"]
        return row["flag"], row["games"]

    assert paperweight(games=240) == ("", 240)
    assert paperweight() == paperweight(precision=0.03) == ("dead", 2700)
