"""The page of `sim7c report`, and its figures and tables."""

import base64
import re
import shlex
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pytest

from sim7c import explain, load, margin, run, write_report
from sim7c.report.geography import layout
from sim7c.words import percent
from tests.support.command import CASES, LEDGE, ledge_with, sim7c
from tests.support.playing import counting_games

ODD_NAMES = ["<script>alert(1)</script>", "=1+1", "[bold]", "$x^$"]


class Page(HTMLParser):
    """The text, tags and figures of a page."""

    def __init__(self, path):
        super().__init__()
        self.parts, self.tags, self.links = [], set(), []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(" ".join(self.parts).split())
        images = [base64.b64decode(link.partition(",")[2]) for link in self.links if link.startswith("data:")]
        self.figures = [" ".join(ElementTree.fromstring(image).itertext()) for image in images]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.parts.append(data)


# Under strain, some games need a revival. Unlike any other edit, a strain needs no new search for the way.
CHANGES = ["rules.strain=30", "rules.strain+=10"]


@pytest.fixture(scope="module")
def goddess(tmp_path_factory):
    out = tmp_path_factory.mktemp("report") / "report.html"
    result = write_report(players="1,2", mode="normal,easy", games=200, seed=3, out=out, overrides=CHANGES)
    return result, Page(out)


def test_the_page_stands_alone_and_tells_the_findings_first(goddess):
    result, page = goddess
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert page.tags.isdisjoint({"script", "link", "iframe"})
    order = (
        "This map is invented",
        "no forecast",
        "First-timers win",
        "for first-timers, easy adds",
        "the share of games not yet lost",
        "cards to spare",
        "The chosen way",
        "The gain is the rise",
        "A party arrives at",
        "novice steady expert veteran",
    )
    places = [page.text.index(text) for text in order]
    titles = [f"{mode}: {party}" for mode in ("normal", "easy") for party in ("first-timers", "veterans")]
    assert all(title in figure for title, figure in zip(titles, page.figures, strict=False))
    assert places == sorted(places)
    assert "easy (card 777)" in page.text
    for cell in result.summary.itertuples():
        assert f"{cell.win_rate:.1%} {cell.low * 100:.1f}–{cell.high:.1%}" in page.text
    for label in (
        "games not lost",
        "still playing",
        "revivals used",
        "cards in the deck",
        "recovered",
        "never visited",
    ):
        assert any(label in figure for figure in page.figures), label
    assert "rules.halves chain chain or single" in page.text
    assert "modes.hardcore" not in page.text


def test_first_timers_stand_beside_the_veterans_that_were_asked_for(goddess):
    result, page = goddess
    assert [cell["agent"] for cell in result.to_dict()["cells"]] == ["steady"] * 4
    options = {"players": "1,2", "mode": "normal,easy", "games": 200, "seed": 3, "overrides": CHANGES}
    first, both = run("voracious-goddess", agent="first-time", **options).summary, result.tables["knowledge"]
    assert list(both["first_time_win_rate"]) == list(first["win_rate"]) != list(both["veteran_win_rate"])
    assert list(both["veteran_win_rate"]) == list(result.summary["win_rate"])
    mean = first.loc[first["mode"] == "normal", "win_rate"].mean()
    assert f"First-timers win {percent(mean, 0)} of their games" in page.text
    gain = first.loc[first["mode"] == "easy", "win_rate"].mean() - mean
    assert f"for first-timers, easy adds {100 * gain:.0f} points" in page.text
    rates = first.loc[first["mode"] == "normal", "win_rate"]
    assert all(f"{percent(rate, 0)} win" in page.figures[0] for rate in rates)
    for cell in first.itertuples():
        assert f"{cell.win_rate:.1%} {cell.low * 100:.1f}–{cell.high:.1%}" in page.text


def test_the_verdict_is_what_plain_runs_give(goddess):
    printed = goddess[0].to_dict()
    options = {"games": 200, "seed": 3, "overrides": CHANGES}
    agents = [agent + side for agent in ("novice", "steady", "expert") for side in ("", "+first-time")]
    expected = run("voracious-goddess", agent=agents, **options).summary["win_rate"]
    assert [row["win_rate"] for row in printed["ladder"]] == list(expected)
    assert [row["win_rate"] for row in printed["margins"]] == [cell["win_rate"] for cell in printed["cells"]]
    lead = printed["margins"][0]
    options |= {"games": 1000, "overrides": [*CHANGES, f"rules.strain={round(lead['margin'])}"]}
    assert run("voracious-goddess", **options).summary["win_rate"][0] == pytest.approx(0.5, abs=0.15)


def test_a_default_report_gives_first_timers_one_win_rate_in_both_tables(tmp_path, without_figures):
    report = write_report(LEDGE, players=1, mode="normal", out=tmp_path / "r.html").to_dict()
    (beside_veterans,) = report["knowledge"]
    (by_skill,) = (row for row in report["ladder"] if (row["agent"], row["knowledge"]) == ("steady", "first-time"))
    assert (beside_veterans["first_time_games"], beside_veterans["first_time_win_rate"]) == (
        by_skill["games"],
        by_skill["win_rate"],
    )


def test_every_preset_of_the_study_gives_the_figures_of_run_and_plays_each_game_once(tmp_path, without_figures):
    options = {"players": 1, "mode": "normal", "seed": 5}
    with counting_games() as played:
        report = write_report(LEDGE, out=tmp_path / "r.html", games=600, **options).to_dict()
    assert sum(played) == 2 * 600 + report["further_games"]
    with counting_games() as played:
        explained = explain(LEDGE, games=600, **options).to_dict()
    assert sum(played) == explained["games"]
    steady = next(row for row in report["ladder"] if (row["agent"], row["knowledge"]) == ("steady", "veteran"))
    rows = [report["cells"][0], report["margins"][0], steady, explained["cells"][0]]
    rows.append(margin(LEDGE, games=600, **options).to_dict()["cells"][0])
    rates = [*(row["win_rate"] for row in rows), explained["causes"][0]["win_rate_with"]]
    assert set(rates) == {run(LEDGE, games=600, **options).summary["win_rate"][0]}
    assert report["causes"] == explained["causes"]
    quarter = margin(LEDGE, games=150, **options).summary["margin"][0]
    assert report["margins"][0]["margin"] == explained["cells"][0]["margin"] == quarter


@pytest.mark.parametrize("budget", [{"games": 20}, {"precision": 0.05}])
def test_further_games_for_the_margin_and_the_causes_do_not_change_a_cells_win_rate(budget):
    (explained,), (played,) = (call(LEDGE, **budget).to_dict()["cells"] for call in (explain, run))
    assert (explained["games"], explained["wins"]) == (played["games"], played["wins"])


def test_the_terminal_shows_the_cells_both_kinds_of_party_and_the_findings(goddess):
    result = goddess[0]
    text = " ".join(result.to_text().split())
    for row in result.to_dict()["knowledge"]:
        assert f"{row['first_time_win_rate']:.1%} ({row['first_time_low'] * 100:.1f}–" in text
    assert all(finding in text for finding in result.to_dict()["findings"])
    assert "1,600 games in" in text


@pytest.mark.parametrize(
    ("agents", "pairs"),
    [
        ("expert+first-time", [("expert", "expert+first-time")]),
        ("steady,first-time", [("steady", "first-time")]),
        ("random,planner", []),
    ],
)
def test_each_agent_is_paired_with_its_other_knowledge_once(tmp_path, without_figures, agents, pairs):
    options = ["--players=1", "--mode=normal", "--games=4", "--agent", agents, "--out", tmp_path / "r.html"]
    printed = sim7c("report", LEDGE, *options, "--json").json
    assert [cell["agent"] for cell in printed["cells"]] == agents.split(",")
    assert [(row["agent"], row["first_time_agent"]) for row in printed["knowledge"]] == pairs


def test_the_replay_commands_give_the_games_that_they_name(goddess):
    result, page = goddess
    commands = [shlex.split(part)[1:] for part in page.parts if part.startswith("sim7c replay")]
    examples = result.tables["examples"]
    assert len(commands) == len(examples)
    for command, example in list(zip(commands, examples.itertuples(), strict=True))[::4]:
        game = sim7c(*command, "--json").json
        assert (game["actions"], game["outcome"] == "won") == (example.actions, example.example == "typical win")


def test_curses_are_ranked_hardest_first(tmp_path):
    """Solo, endurance is won 11.4% of the time and ledge 36.7%."""
    out = tmp_path / "both.html"
    printed = sim7c("report", LEDGE, CASES / "endurance.toml", "--players=1", "--mode=normal", "--out", out, "--json")
    assert [cell["win_rate"] for cell in printed.json["cells"]] == pytest.approx([0.367, 0.114], abs=0.025)
    text = Page(out).text
    assert "endurance.toml is the hardest" in text
    assert "ledge.toml is the easiest" in text


def test_two_curses_with_the_same_title_are_both_ranked(tmp_path, without_figures):
    sure = "[curses.sure]\nname = 'Twin'\nstart = '010'\nsetup = ['lift sure']"
    both = ledge_with(tmp_path, f"curses.ledge.name = 'Twin'\n{sure}")
    curses = [load(both, curses=curse) for curse in ("ledge", "sure")]
    text = write_report(curses, players=1, mode="normal", games=50, out=tmp_path / "r.html").to_text()
    assert "ledge, veteran" in text and "sure, veteran" in text
    assert "ledge is the hardest" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_no_difference_is_claimed_without_evidence(tmp_path, without_figures):
    twin = ledge_with(tmp_path, "[modes.same]\n[modes.alike]")
    write_report(twin, players=1, mode="normal,same,prodigy,alike", games=300, out=tmp_path / "r.html")
    text = Page(tmp_path / "r.html").text
    assert re.search(
        r"prodigy adds \d+ points, while same and alike make no difference that these games can detect", text
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("cards.shore.actions.climb.need=9", "No game was won"),
        ("cards.shore.actions.climb.failure=lift ledge", "No game was lost"),
        ("cards.shore.actions.climb.requires=keys > 0", "had no action left to take"),
        ("cards.shore.actions.climb.failure=recover 9", "a loop that gains cards without end"),
    ],
)
def test_extreme_content_still_gets_a_page(tmp_path, change, words):
    write_report(LEDGE, players=2, mode="traitor", games=30, overrides=[change], out=tmp_path / "r.html")
    assert words in Page(tmp_path / "r.html").text


def test_odd_names_stay_text_in_the_page_the_figures_and_the_tables(tmp_path):
    more = (
        f"action_types = ['$x^$']\ncurses.ledge.name = '{ODD_NAMES[0]} $x^$'\n[modes.'[bold]']\n"
        "[cards.shore]\nname = '=1+1'\nactions.climb.type = '$x^$'"
    )
    options = ["--players=1", "--mode=[bold]", "--games=50", "--out", tmp_path / "r.html", "--export", tmp_path / "all"]
    assert "[bold]" in sim7c("report", ledge_with(tmp_path, more), *options).out
    page = Page(tmp_path / "r.html")
    assert "script" not in page.tags
    assert all(name in page.text for name in ODD_NAMES)
    assert any("$x^$" in figure for figure in page.figures)
    assert list(pd.read_csv(tmp_path / "all/lost_at.csv")["name"]) == ["'=1+1"]
    assert list(pd.read_csv(tmp_path / "all/spending.csv")["stand_in"]) == [False]
    assert (tmp_path / "all/survival.png").read_bytes().startswith(b"\x89PNG")
    assert ODD_NAMES[0] in " ".join(ElementTree.parse(tmp_path / "all/survival.svg").getroot().itertext())


def test_a_plot_draws_the_survival_table():
    result = run(LEDGE, players="1-2", games=200)
    (axes,) = result.plot().axes
    ends = [line.get_ydata()[-1] for line in axes.lines]
    assert ends == pytest.approx(list(result.summary["win_rate"]), abs=0.011)


def test_the_map_follows_the_arrows(tmp_path):
    arrows = {"shore": (10, "east = 11"), "b": (11, "south = 12"), "c": (12, "west = 13"), "d": (13, "north = 14")}
    arrows |= {"on-the-shore": (14, ""), "apart": (20, ""), "unwanted": (30, "")}
    more = "".join(
        f"[cards.{name}]\nkind = 'terrain'\nnumber = {number}\narrows = {{ {leading} }}\n"
        for name, (number, leading) in arrows.items()
    )
    places = layout(load(ledge_with(tmp_path, more)), {"010", "020"})
    x, y = places["010"]
    assert [places[number] for number in ("011", "012", "013")] == [(x + 1, y), (x + 1, y + 1), (x, y + 1)]
    assert sorted(places) == ["010", "011", "012", "013", "014", "020"]
    assert len(set(places.values())) == 6


@pytest.mark.parametrize(("rate", "text"), [(0, "0.0%"), (1e-5, "<0.1%"), (0.4731, "47.3%"), (0.99999, ">99.9%")])
def test_a_rare_event_never_reads_as_impossible(rate, text):
    assert percent(rate) == text
