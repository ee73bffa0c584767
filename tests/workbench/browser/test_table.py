"""The companion for a real game, on a phone."""

import shlex

from playwright.sync_api import expect

import sim7c
from tests.support.command import sim7c as command


def step(tab, field, times=1):
    for _ in range(abs(times)):
        tab.pick("fields", f"{field} {times // abs(times)}")


def expect_totals(tab, deck, pile, held):
    for zone, cards in (("deck", deck), ("pile", pile), ("held", held)):
        expect(tab.figure(zone)).to_have_text(str(cards))


def test_it_tracks_a_game_and_answers_as_the_api_does(serve, open_tab):
    with serve("--lan-address", "127.0.0.2") as server:
        tab = open_tab(f"http://127.0.0.2:{server.port}/?token={server.token}&view=table")
        tab.page.set_viewport_size({"width": 390, "height": 800})
        tab.page.reload()
        expect_totals(tab, 45, 0, 0)
        expect(tab.part("details").get_by_role("row").nth(2)).to_contain_text("81.0%")  # 2 in 3 cards, as published
        for move, faces in (
            ("Drawn", ["*", "*", "***", "curse"]),
            ("Kept", ["***"]),
            ("Recovered", ["*"]),
            ("Added", ["*7"]),
        ):
            tab.press(move)
            for face in faces:
                tab.pick("faces", face)
        expect_totals(tab, 43, 2, 1)
        tab.press("Kept")
        expect(tab.part("faces").locator('[data-pick="curse"]')).to_be_disabled()
        tab.press("Undo")
        expect_totals(tab, 42, 2, 1)

        tab.press("Enter a game under way")
        tab.fill("Discard pile", "8x*")
        expect(tab.part("entry error")).to_contain_text('8 of "*" cannot come from a deck that has 7')
        pile = "7x* 2x** 6x*L 9x*R 5xL 4xR 3xcurse"
        tab.fill("Discard pile", pile)
        expect(tab.part("entry error")).to_be_hidden()
        tab.pick("counts", "held 1 LR")
        tab.press("Done")
        expect_totals(tab, 7, 36, 2)
        table = tab.download("Table file")
        cards = {"pile": pile, "held": "*** LR"}
        assert sim7c.draw_odds(table=table).to_dict() == sim7c.draw_odds(**cards).to_dict()

        step(tab, "need", 2)
        step(tab, "sevens")
        odds = sim7c.draw_odds("2+/4", sevens=1, **cards)
        assert odds.unaided.best.death > 0
        for name, best in (("with the item", odds.advice.best), ("without it", odds.unaided.best)):
            expect(tab.figure(name)).to_have_text(f"Draw {best.draw}")
            expect(tab.page.locator(f'[data-figure="{name}"]')).to_contain_text(f"{best.success:.1%} succeed")
        expect(tab.part("answer")).to_contain_text(f"{odds.unaided.best.death:.1%} risk of death")

        tab.press("Hunt")
        tab.press("More may be drawn")
        step(tab, "need_2", 4)
        hunt = sim7c.hunt_odds("2+/2", tiers={2: 6, 4: 9}, sevens=1, **cards)
        expect(tab.figure("net")).to_have_text(f"{hunt.best.net:+.1f}")
        expect(tab.part("answer")).to_contain_text(f"{hunt.best.net_loss:.1%} chance of a net loss")
        assert hunt.verdict in tab.download("HTML report", "The hunt").read_text(encoding="utf-8")
        assert command(*shlex.split(tab.command("The hunt").inner_text())[1:], "--json").json["verdict"] == hunt.verdict

        tab.press("Craft")
        step(tab, "bonus")
        craft = sim7c.craft_odds("3+/0", used_on="2+/4", uses=3, sevens=1, bonus=1, **cards)
        expect(tab.part("answer")).to_contain_text(craft.verdict)

        tab.press("Reach food")
        walk = sim7c.route(["Walk: 2 repeat=3", "Hunt: 2/2 recover=6"], games=200_000, **cards)
        assert walk.survival < 0.95
        expect(tab.figure("alive")).to_have_text(f"{walk.survival:.1%}")
        assert command(*shlex.split(tab.command("The way to food").inner_text())[1:], "--json").json["low"] == walk.low

        tab.press("2", "Players")
        expect_totals(tab, 12, 36, 2)
        tab.page.reload()
        expect_totals(tab, 12, 36, 2)
        tab.go("Start")
        expect(tab.part("phone")).to_contain_text("open to your local network")
        expect(tab.part("phone").get_by_role("img")).to_be_visible()
        assert "warning: The workbench is open to your local network" in server.errors and "█" in server.errors
