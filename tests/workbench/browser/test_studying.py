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


def with_few_games(tab, without_players="234"):
    tab.with_few_games(without_players=without_players).unfold("seed")
    tab.fill("Seed", 5)
    expect(tab.command("Margin and causes")).to_contain_text("--games 200 --seed 5")
    tab.settle()
    return tab


def study_party(tab, players):
    """Choose a party in the table of win rates, and wait until its figures are complete."""
    tab.pick("rates", f"{players} normal")
    # Until the page shows the new party, its status is still that of the previous one.
    expect(tab.command("Margin and causes")).to_contain_text(f"--players {players} --mode normal --agent steady ")
    tab.settle()


def assert_commands_give_the_downloads(tab, *titles):
    for title in titles:
        downloaded = json.loads(tab.download("JSON", title).read_text(encoding="utf-8"))
        assert timeless(downloaded) == timeless(
            command(*shlex.split(tab.command(title).inner_text())[1:], "--json").json
        )


def assert_estimates_stream_in_and_narrow(tab):
    tab.page.evaluate("""() => {
        const verdict = document.querySelector('[data-part="verdict"]');
        window.seen = [];
        new MutationObserver(() => seen.push(verdict.querySelector("details")?.textContent ?? ""))
            .observe(verdict, {childList: true});
    }""")
    tab.choose("Games", "50,000")
    expect(tab.part("verdict")).to_contain_text("from 50,000 games")
    found = re.findall(r"([\d.]+)–([\d.]+)%, from ([\d,]+) games", " ".join(tab.page.evaluate("seen")))
    widths = {int(games.replace(",", "")): float(high) - float(low) for low, high, games in found}
    assert list(widths) == sorted(widths) and len(widths) > 1
    assert widths[min(widths)] > widths[50_000]


def test_difficulty_has_the_figures_of_the_api_and_leads_to_replays(serve, open_tab):
    with serve("cove.toml") as server:
        tab = with_few_games(open_tab(server.address), without_players="34")
        for button, group in (("Easy", "Mode"), ("2", "Players"), ("Expert", "Skill"), ("First attempt", "Knowledge")):
            tab.press(button, group)
        expect(tab.part("verdict")).to_contain_text(re.compile("two experts on their first attempt win .* easy mode"))
        expect(tab.part("Players").locator('[aria-pressed="true"]')).to_have_text(["2"])
        options = {"agent": "expert+first-time", **FEW}
        grid = sim7c.run("cove.toml", players="1-2", mode="normal,easy", **options)
        for cell in grid.to_dict()["cells"]:
            button = tab.part("rates").locator(f'[data-pick="{cell["players"]} {cell["mode"]}"] b')
            expect(button).to_have_text(f"{cell['win_rate']:.1%}")
        tab.press("Average", "Skill")
        tab.press("Know the map", "Knowledge")
        study_party(tab, 2)

        played = sim7c.run("cove.toml", players=2, out="games.parquet", **FEW)
        margin = sim7c.explain("cove.toml", players=2, **FEW).to_dict()["cells"][0]["margin"]
        expect(tab.figure("win rate")).to_have_text(f"{played.summary['win_rate'][0]:.1%}")
        expect(tab.figure("margin")).to_have_text(f"{margin:+.0f}%")
        expect(tab.part("verdict").locator("details")).to_contain_text(f"The margin is {margin:+.1f}")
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
        assert tab.downloaded_name == "the-cove-2p-normal-win-rate-survival-and-map.zip"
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
        study_party(tab, 1)
        solo, pair = tab.series("survival", "1 player"), tab.series("survival", "2 players")
        apart = max(list(pair)[:-1], key=lambda at: abs(pair[at] - solo[at]))
        chart = tab.part("survival").locator(".nicegui-echart")
        to_pixel = "(chart, point) => getElement(chart).chart.convertToPixel('grid', point)"
        chart.click(
            position=dict(zip("xy", chart.evaluate(to_pixel, [list(pair).index(apart), pair[apart]]), strict=True))
        )
        expect(tab.page.get_by_text("Who plays: two average players")).to_be_visible()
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
        expect(tab.part("summary")).to_contain_text(replay.transcript.splitlines()[-1])
        tab.part("moments").get_by_role("button", name="First try at Wreck: dive").click()
        dive = next(step["number"] for step in replay.steps if step["path"] == "cards.wreck.actions.dive")
        expect(tab.part("step")).to_contain_text(f"Action {dive} of")
        expect(tab.part("step").get_by_role("img").first).to_be_visible()
        tab.part("moments").get_by_role("button", name="The end").click()
        tab.press("Previous action")
        expect(tab.part("step")).to_contain_text(f"Action {replay.actions - 1} of")
        tab.press("Play")
        expect(tab.part("step")).to_contain_text(f"Action {replay.actions} of")
        expect(tab.page.get_by_role("button", name="Play", exact=True)).to_be_visible()

        tab.go("Difficulty")
        study_party(tab, 1)
        assert_estimates_stream_in_and_narrow(tab)


def test_balance_prices_the_cards_and_tunes_to_a_goal(serve, open_tab):
    with serve("cove.toml") as server:
        tab = with_few_games(open_tab(server.address))
        tab.go("Balance")
        tab.press("Price the cards")
        prices = sim7c.prices("cove.toml", games=100, seed=5).to_dict()["cards"]
        expect(tab.part("price findings")).to_contain_text(f"The most valuable card is {prices[0]['name']}")
        rows = tab.part("prices").locator(".prices tbody tr")
        expect(rows.locator("td:first-child")).to_contain_text([card["name"] for card in prices])
        for place, card in enumerate(prices):
            fair = "" if card["fair_cost"] is None else str(card["fair_cost"])
            expect(rows.nth(place).locator("td")).to_contain_text([card["name"], f"{card['each']:+.1f}", "1", fair])
            expect(rows.nth(place).locator("td").last).to_have_text(fair)
        tab.press("Card", "prices")
        expect(rows.locator("td:first-child")).to_contain_text(["Fins", "Pick", "Rope"])

        tab.page.get_by_text("More targets, and the time limit").click()
        tab.fill("More targets, separated by |", "win often")
        tab.press("Tune")
        expect(tab.part("tuning status").get_by_role("alert")).to_contain_text('"win often": not a goal')
        tab.fill("More targets, separated by |", "")
        tab.fill("Win rate from (%)", 60)
        tab.fill("Win rate to (%)", 60)
        tab.fill("Time limit (seconds)", 3000)
        expect(tab.part("costs").get_by_role("checkbox")).to_have_count(10)  # the cove's own, and no built-in one
        tab.press("Untick all")
        expect(tab.part("costs").locator("input:checked")).to_have_count(0)
        tab.press("Tune")
        expect(tab.part("tuning error")).to_contain_text("Tick at least one cost")
        for cost in ("shore: explore", "beach (010): move", "Wreck (011): move", "Wreck (011): dive"):
            tab.tick("costs", cost)
        tab.go("Table")
        tab.go("Balance")
        expect(tab.page.get_by_label("Win rate from (%)")).to_have_value("60")
        expect(tab.part("costs")).to_contain_text("Cliff (012): climb kept fixed at 6")
        tab.press("Tune")
        expect(tab.command("Tuning")).not_to_contain_text("win often")  # That was the command of the first try.
        vary = ["cards.beach.actions.move.cost", "cards.wreck.actions.dive.cost"]
        vary += ["cards.wreck.actions.move.cost", "areas.shore.explore.cost"]
        assert sorted(re.findall(r"--vary (\S+)", tab.command("Tuning").text_content())) == sorted(vary)
        expect(tab.part("tuning")).to_contain_text("That can be done.")
        changes = json.loads(tab.download("JSON", "Tuning").read_text(encoding="utf-8"))["changes"]
        tuned = sim7c.load("cove.toml", overrides=[f"{path}={value}" for path, value in changes.items()])
        win_rate = sim7c.run(tuned, games=10_000, seed=6).summary["win_rate"][0]
        assert changes and abs(win_rate - 0.6) < 0.04
        assert_commands_give_the_downloads(tab, "Tuning", "Price list")
        tab.press("Accept these edits")
        expect(tab.part("price status")).to_contain_text("before your last change")

        tab.page.get_by_text("More targets, and the time limit").click()
        tab.fill("More targets, separated by |", "length at most 1 at every player count")  # no edit can give that
        tab.press("Tune")
        expect(tab.part("best")).to_contain_text("Still searching")
        expect(tab.page.get_by_role("button", name="Accept these edits")).to_be_hidden()
        tab.press("Stop here")
        expect(tab.part("tuning")).to_contain_text("The search stopped before it met your target.")

        tab.go("Edit")
        made = [f"--set {path}={value}" for path, value in changes.items()]
        expect(tab.command("Win rate, survival and map")).to_contain_text(" ".join(made))
        with tab.page.expect_download() as download:
            tab.press("Write the full HTML report")
            tab.go("Start")
        page = download.value.path().read_text(encoding="utf-8")
        assert "The Cove" in page
        assert tuned.digest in page
