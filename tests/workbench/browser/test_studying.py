"""Difficulty, Replay and Balance show what the API gives for the same seed."""

import json
import re
import shlex
import zipfile

import pandas as pd
from playwright.sync_api import expect

import sim7c
from tests.support.command import sim7c as command, timeless

FEW = {"games": 200, "seed": 5}


def with_few_games(tab):
    tab.choose("Games", "200")
    tab.fill("Seed", 5)
    expect(tab.command("Margin and causes")).to_contain_text("--games 200 --seed 5")
    tab.settle()
    return tab


def assert_commands_give_the_downloads(tab, *titles):
    for title in titles:
        downloaded = json.loads(tab.download("JSON", title).read_text(encoding="utf-8"))
        assert timeless(downloaded) == timeless(
            command(*shlex.split(tab.command(title).inner_text())[1:], "--json").json
        )


def test_difficulty_has_the_figures_of_the_api_and_leads_to_replays(serve, open_tab):
    with serve("cove.toml") as server:
        tab = with_few_games(open_tab(server.address))
        for button, group in (("Easy", "Modes"), ("3", "Players"), ("4", "Players"), ("Expert", "Skill")):
            tab.press(button, group)
        tab.press("First time", "Knowledge")
        options = {"agent": "expert+first-time", **FEW}
        grid = sim7c.run("cove.toml", players="1-2", mode="normal,easy", **options)
        for cell in grid.to_dict()["cells"]:
            button = tab.part("rates").locator(f'[data-pick="{cell["players"]} {cell["mode"]}"] b')
            expect(button).to_have_text(f"{cell['win_rate']:.1%}")
        tab.press("Steady", "Skill")
        tab.press("Knows the map", "Knowledge")
        tab.pick("rates", "2 normal")
        expect(tab.command("Margin and causes")).to_contain_text("--players 2 --mode normal --agent steady ")
        tab.settle()

        played = sim7c.run("cove.toml", players=2, out="games.parquet", **FEW)
        margin = sim7c.explain("cove.toml", players=2, **FEW).to_dict()["cells"][0]["margin"]
        expect(tab.figure("win rate")).to_have_text(f"{played.summary['win_rate'][0]:.1%}")
        expect(tab.figure("margin")).to_have_text(f"{margin:+.1f}")
        curve, survival = tab.series("survival", "2 players"), played.survival["survival"].tolist()
        assert curve == {at: round(100 * survival[min(at, len(survival) - 1)], 2) for at in curve}
        assert len(curve) > 10 and min(curve.values()) < 90
        for stage in played.tables["stages"].itertuples():
            expect(tab.part("stages").get_by_role("row", name=stage.name)).to_contain_text(f"{stage.arrived:.1%}")
        cause = sim7c.explain("cove.toml", players=2, **FEW).summary.iloc[0]
        expect(tab.part("causes").locator("li").first).to_contain_text(f"{100 * cause['gain']:+.1f}")
        assert_commands_give_the_downloads(tab, "Win rate, survival and map", "Win-rate grid", "Margin and causes")
        with zipfile.ZipFile(tab.download("All tables", "Win rate, survival and map")) as tables:
            assert pd.read_csv(tables.open("survival.csv"))["survival"].tolist() == survival
        assert "why parties lose" in tab.download("HTML report", "Margin and causes").read_text(encoding="utf-8")

        games, cliff = played.games, played.tables["visits"].set_index("site").loc["012"]
        tab.pick("map", "012")
        expect(tab.part("terrain")).to_contain_text(
            f"{cliff['visited']:.1%} of games, and {cliff['lost']:.1%} are lost"
        )
        tab.press("Replay a loss here")
        first = games[(games["site"] == "012") & ~games["won"]].iloc[0]
        expect(tab.part("step")).to_contain_text(f"Action {first['actions']} of {first['actions']}")
        expect(tab.part("step")).to_contain_text("Lost: a Curse card")
        expect(tab.page.get_by_label("Game number")).to_have_value(str(first["game"]))

        tab.go("Difficulty")
        tab.pick("causes", 0)
        expect(tab.part("why")).to_contain_text(f"the party meets {cause['name']}")
        expect(tab.page.get_by_label("Game number")).to_have_value(str(cause["game"]))
        expect(tab.part("step")).to_contain_text(f"Action {cause['action']} of")
        expect(tab.part("step")).to_contain_text(cause["path"].split(".")[3])
        tab.page.get_by_text("Who plays").click()
        tab.press("Easy", "Mode")
        expect(tab.part("why")).to_be_hidden()
        tab.press("Normal", "Mode")

        tab.go("Difficulty")
        tab.pick("rates", "1 normal")
        expect(tab.command("Margin and causes")).to_contain_text("--players 1 ")
        tab.settle()
        solo, pair = tab.series("survival", "1 player"), tab.series("survival", "2 players")
        apart = max(list(pair)[:-1], key=lambda at: abs(pair[at] - solo[at]))
        chart = tab.part("survival").locator(".nicegui-echart")
        to_pixel = "(chart, point) => getElement(chart).chart.convertToPixel('grid', point)"
        chart.click(
            position=dict(zip("xy", chart.evaluate(to_pixel, [list(pair).index(apart), pair[apart]]), strict=True))
        )
        expect(tab.page.get_by_text("Who plays: 2 players")).to_be_visible()
        expect(tab.part("why")).to_contain_text("ends nearest to action")
        aim, lengths = int(re.findall(r"\d+", tab.part("why").inner_text())[0]), games["actions"].astype(int)
        game = int(tab.page.get_by_label("Game number").input_value())
        assert not games["won"][game] and abs(lengths[game] - aim) == (lengths[~games["won"]] - aim).abs().min()

        tab.fill("Game number", 7)
        replay = sim7c.replay("cove.toml", 7, players=2, seed=5)
        expect(tab.part("step")).to_contain_text("Before the first action")
        tab.press("Ten actions on")
        tab.page.keyboard.press("ArrowLeft")
        expect(tab.part("step")).to_contain_text(f"Action 9 of {replay.actions}")
        ninth, step = replay.summary.iloc[8], replay.steps[9]
        expect(tab.part("cards")).to_contain_text(re.compile(rf"Deck {ninth['deck']}\s.*pile {ninth['pile']}\s", re.S))
        for player in step["players"]:
            expect(tab.part("cards")).to_contain_text(f"{player['name']}, at {player['site']}")
            expect(tab.part("map").locator(f'[data-pick="{player["site"]}"]')).to_contain_class("here")
        assert tab.download("Transcript", "Game 7").read_text(encoding="utf-8") == f"{replay.transcript}\n"
        assert_commands_give_the_downloads(tab, "Game 7")


def test_estimates_stream_in_and_their_bands_narrow(serve, open_tab):
    with serve("cove.toml") as server:
        tab = with_few_games(open_tab(server.address))
        tab.page.evaluate("""() => {
            const verdict = document.querySelector('[data-part="verdict"]');
            window.seen = [];
            new MutationObserver(() => seen.push(verdict.querySelector("small").textContent))
                .observe(verdict, {childList: true});
        }""")
        tab.choose("Games", "50,000")
        expect(tab.part("verdict")).to_contain_text("from 50,000 games")
        found = re.findall(r"([\d.]+)–([\d.]+)%, from ([\d,]+) games", " ".join(tab.page.evaluate("seen")))
        widths = {int(games.replace(",", "")): float(high) - float(low) for low, high, games in found}
        assert list(widths) == sorted(widths) and len(widths) > 1
        assert widths[min(widths)] > widths[50_000]


def test_balance_prices_the_cards_and_tunes_to_a_goal(serve, open_tab):
    with serve("cove.toml") as server:
        tab = with_few_games(open_tab(server.address))
        for count in "234":
            tab.press(count, "Players")
        tab.go("Balance")
        tab.choose("Cards to show", "Rope", "Fins")
        tab.press("Price the cards")
        prices = sim7c.prices("cove.toml", built_in=True, games=100, seed=5)
        expect(tab.part("price chart").locator("li")).to_have_count(2)
        for card in (row for row in prices.to_dict()["cards"] if row["card"] in ("rope", "fins")):
            line = tab.part("price chart").locator("li", has_text=card["name"])
            expect(line).to_contain_text(f"{card['each']:+.1f}")
            assert re.findall(r"fair at (\d+)", line.inner_text()) == re.findall(r"\d+", str(card["fair_cost"]))
        tab.page.get_by_text("All the figures, as tables").click()
        expect(tab.part("prices").get_by_role("row").nth(1).get_by_role("cell")).to_have_text(
            prices.text_tables[0].rows[0]
        )

        tab.fill("More goals, separated by |", "win often")
        tab.press("Tune")
        expect(tab.part("tuning status").get_by_role("alert")).to_contain_text('"win often": not a goal')
        tab.fill("More goals, separated by |", "")
        tab.fill("Win rate from (%)", 60)
        tab.fill("Win rate to (%)", 80)
        tab.fill("Time limit (seconds)", 3000)
        tab.go("Start")
        tab.go("Balance")
        expect(tab.page.get_by_label("Win rate from (%)")).to_have_value("60")
        tab.press("Tune")
        tuned = sim7c.tune("cove.toml", goal="wins 60-80%", seed=5, budget=3000)
        assert tuned.reached and tuned.changes
        expect(tab.part("tuning")).to_contain_text(tuned.findings[0])
        assert_commands_give_the_downloads(tab, "Tuning", "Price list")
        tab.press("Accept these edits")
        expect(tab.part("price status")).to_contain_text("before your last change")

        tab.fill("More goals, separated by |", "length at most 1 at every player count")  # no edit can give that
        tab.press("Tune")
        expect(tab.part("best")).to_contain_text("The best so far")
        expect(tab.page.get_by_role("button", name="Accept these edits")).to_be_hidden()
        tab.press("Stop here")
        expect(tab.part("tuning")).to_contain_text("The search was stopped early.")

        tab.go("Edit")
        made = [f"--set {path}={value}" for path, value in tuned.changes.items()]
        expect(tab.command("Checks")).to_have_text(" ".join(["sim7c check cove.toml", *made]))
        with tab.page.expect_download() as download:
            tab.press("Write the full HTML report")
            tab.go("Start")
        page = download.value.path().read_text(encoding="utf-8")
        assert "The Cove" in page
        assert tuned.scenario.digest in page
