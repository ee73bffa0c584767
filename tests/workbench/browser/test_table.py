"""The companion for a real game, on a phone."""

import shlex

from playwright.sync_api import expect

import sim7c
from tests.support.command import sim7c as command
from tests.support.routes import as_scenario
from tests.support.table_games import recorded
from tests.workbench.browser.serving import Tab

PHONE = {"width": 390, "height": 720}


def step(tab, field, times=1):
    for _ in range(abs(times)):
        tab.pick("fields", f"{field} {times // abs(times)}")


def expect_totals(tab, **totals):
    for zone, cards in totals.items():
        expect(tab.figure(zone)).to_have_text(str(cards))


def expect_advice(tab, odds):
    best = odds.advice.best
    expect(tab.figure("draw")).to_have_text(f"Draw {best.draw}")
    expect(tab.part("answer")).to_contain_text(f"{'' if odds.exact else '≈'}{best.success:.1%} succeed")


def close_dialog(tab, button="Close"):
    tab.page.get_by_role("dialog").get_by_role("button", name=button, exact=True).click()
    expect(tab.page.get_by_role("dialog")).to_have_count(0)


def touch(tab, part, value):
    """Tap a button where it is on the screen. Unlike `Tab.pick`, this never scrolls to it."""
    find = "selector => document.querySelector(selector)?.getBoundingClientRect().toJSON()"
    box = tab.page.wait_for_function(find, arg=f'[data-part="{part}"] [data-pick="{value}"]').json_value()
    x, y = box["x"] + box["width"] / 2, box["bottom"] - 2
    assert 0 < x < PHONE["width"] and 0 < y < PHONE["height"]
    tab.page.touchscreen.tap(x, y)


def test_a_simulated_game_is_played_to_its_end_on_one_phone_screen(serve, browser, tmp_path):
    steps = ["7/4 repeat=5", *["3/1 recover=3", "7/4"] * 12]
    game = sim7c.Game(as_scenario(steps, tmp_path), overrides=["rules.skill_hand=2"])
    while not game.over:
        choices = [choice for choice in game.choices if game.decision == "keep" and choice != game.suggestion]
        game.apply(choices[-1] if choices and game.actions < 4 else game.suggestion)
    assert game.outcome == "lost_draw"
    with serve() as server, browser.new_context(viewport=PHONE, has_touch=True) as context:
        tab = Tab(context, f"{server.address}&view=table")
        tab.press("Play")
        expect(tab.part("Players")).to_be_hidden()
        moves = []
        for entry in recorded(game.events):
            if isinstance(entry, dict):
                touch(tab, "numbers", f"draw {entry['cards']}")
                touch(tab, "numbers", f"need {entry['need']}")
                expect_advice(tab, sim7c.draw_odds(f"{entry['cards']}+/{entry['need']}", moves=moves))
                continue
            verb, what = entry.split()
            if verb in ("draw", "keep"):
                touch(tab, "faces" if verb == "draw" else "recent", what)
            else:
                button, part, pick = ("eat", "meal", what) if verb == "recover" else ("other", "other_moves", entry)
                touch(tab, "buttons", button)
                tab.pick(part, pick)
                expect(tab.page.get_by_role("dialog")).to_have_count(0)
            moves.append(entry)
            now = sim7c.table_cards(moves=moves)
            expect_totals(tab, deck=now.deck_size, pile=now.pile_size)
        assert {"draw", "keep", "recover"} <= {move.split()[0] for move in moves}
        expect(tab.part("cursed")).to_contain_text("The game is lost")
        expect(tab.part("buttons")).to_be_in_viewport(ratio=1)
        assert (tab.page.evaluate("scrollY"), tab.faults) == (0, [])


def test_it_corrects_the_record_and_answers_as_the_api_does(serve, open_tab):
    with serve("--lan-address", "127.0.0.2") as server:
        tab = open_tab(f"http://127.0.0.2:{server.port}/?token={server.token}&view=table")
        tab.page.set_viewport_size(PHONE)
        expect(tab.part("draws").get_by_role("row").nth(2)).to_contain_text("81.0%")  # 2 in 3 cards, as published
        tab.press("Easy")
        tab.press("Play")
        tab.pick("numbers", "bonus")
        expect(tab.figure("unaided")).to_have_text("No item: 4")
        tab.pick("faces", "***")
        expect(tab.figure("unaided")).to_be_hidden()  # The item was for that action only.
        tab.pick("faces", "***")
        close_dialog(tab, "An earlier tap was wrong")
        expect_totals(tab, deck=43, pile=2)
        tab.press("Undo: drew 3 stars")
        expect_totals(tab, deck=44, pile=1)

        tab.press("Other moves")
        tab.press("Look through the pile")
        tab.fill("Discard pile", "8x*")
        expect(tab.part("entry error")).to_contain_text('8 of "*" cannot come from a deck that has 7')
        tab.pick("counts", "pile 1 curse")
        tab.pick("Number of players", 2)
        expect(tab.page.get_by_label("Discard pile", exact=True)).to_have_value("8x*")
        tab.pick("Number of players", 1)
        pile = "7x* 2x** 6x*L 9x*R 5xL 4xR 3xcurse"
        tab.fill("Discard pile", pile)
        expect(tab.part("entry error")).to_be_hidden()
        tab.pick("counts", "held 1 LR")
        expect(tab.part("entry totals")).to_have_text("Deck 8 · pile 36, with 3 Curse · held 1")
        close_dialog(tab, "Done")
        tab.press("Eat")
        close_dialog(tab, "3")
        expect_totals(tab, deck=11, pile=33, held=1)
        cards = {"mode": "easy", "pile": pile, "held": "LR", "unseen": 3}
        expect_advice(tab, sim7c.draw_odds("2+/2", **cards))

        tab.press("Hunt?")
        tab.press("More may be drawn")
        tab.page.reload()  # An open question stays open.
        step(tab, "need_2")
        step(tab, "hunt_sevens")
        hunt = {"tiers": {2: 6, 3: 9}, "sevens": 1, **cards}
        expect(tab.part("details")).to_contain_text(sim7c.hunt_odds("2+/2", **hunt).verdict)
        close_dialog(tab)
        tab.press("Can we reach food?")
        step(tab, "moves", 3)
        walk = sim7c.hunt_odds("2+/2", walk=[2] * 6, **hunt)
        expect(tab.figure("fed")).to_have_text(f"≈{walk.journey.fed:.1%}")
        expect(tab.part("verdict")).to_contain_text(f"{walk.journey.death:.1%} to spend card 777")
        tab.page.get_by_role("dialog").get_by_text("Save this answer").click()
        assert walk.verdict in tab.download("HTML report", "Can we reach food?").read_text(encoding="utf-8")
        line = shlex.split(tab.command("Can we reach food?").inner_text())[1:]
        assert command(*line, "--json").json["verdict"] == walk.verdict
        close_dialog(tab)
        tab.press("Craft?")
        expect(tab.part("verdict")).to_contain_text("enter what the item does")
        step(tab, "craft_bonus")
        craft = sim7c.craft_odds("3+/0", used_on="2+/2", uses=3, bonus=1, **cards)
        expect(tab.part("details")).to_contain_text(craft.verdict)
        close_dialog(tab)

        tab.press("Set-up")
        assert sim7c.table_cards(table=tab.download("Table file")) == sim7c.table_cards(**cards)
        tab.press("Only count the deck")
        tab.press("Used")
        tab.press("Play")
        for _ in range(3):
            tab.pick("counted", "pile_curses 1")
        expect_advice(tab, light := sim7c.draw_odds("2+/2", left=11, held_count=1, pile_curses=2))
        tab.press(f"We drew {light.advice.best.draw} cards")
        expect_totals(tab, deck=11 - light.advice.best.draw)
        tab.pick("numbers", "draw 7")
        expect(tab.part("answer")).to_contain_text("% risk of death")
        tab.pick("counted", "held_count -1")
        tab.pick("counted", "held_count -1")
        unsure = sim7c.draw_odds("7+/2", left=11 - light.advice.best.draw, pile_curses=2)
        expect_advice(tab, unsure)
        expect(tab.part("answer")).to_contain_text(f"up to {unsure.advice.best.death:.0%} risk of death")
        tab.page.reload()
        tab.press("Set-up")
        tab.press("New game")
        expect_totals(tab, deck=11 - light.advice.best.draw)
        close_dialog(tab, "Start a new game")
        expect_totals(tab, deck=45)
        tab.go("Start")
        expect(tab.part("phone")).to_contain_text("open to your local network")
        expect(tab.part("phone").get_by_role("img")).to_be_visible()
        assert "warning: The workbench is open to your local network" in server.errors and "█" in server.errors
