"""Comparing curses and modes, pinning and avoiding ways, and a curse whose clock is its limit."""

import re

from playwright.sync_api import expect

import sim7c
from tests.workbench.browser.test_looks import assert_sound

STAIRS = """
format = 1
include = ["core"]
curses.stairs = { name = "The Stairs", start = "010", route = ["foot.step"], setup = ["take 011"] }
[cards.foot]
kind = "terrain"
number = "010"
actions.step = { type = "climb", success = ["count steps", "if steps >= 6: lift stairs"] }
[cards.clock]
kind = "quest"
number = "011"
effects = ["after each climb: count tide 2", "after each action: if tide >= 20: doom stairs"]
"""
# Two paths lead to the cave, and the one through the bog costs far more.
RING = """
format = 1
include = ["core"]
[curses.ring]
start = "010"
ways.dry.route = ["011", "cave.pray"]
ways.wet.route = ["012", "cave.pray"]
[cards]
shore = { kind = "terrain", number = "010", arrows = { east = "011", south = "012" }, actions.move.cost = 9 }
heath = { kind = "terrain", number = "011", arrows = { west = "010", south = "013" }, actions.move.cost = 2 }
bog = { kind = "terrain", number = "012", arrows = { north = "010", east = "013" }, actions.move.cost = 30 }
[cards.cave]
kind = "terrain"
number = "013"
arrows = { north = "011", west = "012" }
actions.pray = { cost = 12, success = ["lift ring"] }
"""


def test_ways_clocks_and_comparisons(serve, open_tab, folder):
    (folder / "ring.toml").write_text(RING, encoding="utf-8")
    (folder / "stairs.toml").write_text(STAIRS, encoding="utf-8")
    with serve("stairs.toml") as server:
        tab = open_tab(server.address).with_few_games()
        # Five steps leave the tide at 10 of 20, so a head start of 9 is survived and one of 10 is not.
        expect(tab.part("verdict").locator("p").first).to_contain_text(
            re.compile("^A race against time: the party has about (9|10) ticks of “tide” to spare")
        )
        assert list(tab.series("clocks", "tide").values()) == [0, 2, 4, 6, 8, 10]

        tab.go("Compare")
        expect(tab.part("answer")).to_contain_text("easy and prodigy are too close to call against the 100% won")
        tab.tick("Curses", "cove.toml")
        tab.pick("Modes", "prodigy")
        normal, easy = sim7c.run("cove.toml", mode="normal,easy", games=200).summary["win_rate"]
        expect(tab.part("answer")).to_contain_text(f"cove.toml ({normal:.0%} won) is harder than The Stairs (100% won)")
        expect(tab.part("answer")).to_contain_text(f"In cove.toml, easy adds {round(100 * (easy - normal))} points")
        expect(tab.part("comparison").get_by_role("row", name="cove.toml")).to_contain_text(f"{easy:.1%}")
        tab.settle()
        assert_sound(tab)

        tab.open("ring.toml")
        expect(tab.part("clocks")).to_be_hidden()
        by_the_bog = ['curses.ring.route=["012", "cave.pray"]', "curses.ring.ways={}"]
        wet = sim7c.run("ring.toml", games=200, overrides=by_the_bog).summary["win_rate"][0]
        assert wet < 0.9
        expect(tab.part("ways")).to_contain_text("Way dry, which the party takes: 100.0% won")
        expect(tab.part("ways")).to_contain_text(f"Way wet: {wet:.1%} won")
        drawn = tab.part("map").locator("path.way")
        expect(drawn).to_have_attribute("d", "M20 20L60 20M60 20L60 60")
        tab.pick("ways", "show wet")
        expect(drawn).to_have_attribute("d", "M20 20L20 60M20 60L60 60")
        tab.pick("ways", "pin wet")
        expect(tab.figure("win rate")).to_have_text(f"{wet:.1%}")
        tab.press("Let it choose again")
        expect(tab.figure("win rate")).to_have_text("100.0%")
        tab.pick("ways", "avoid dry")
        expect(tab.part("ways")).to_contain_text("The party follows your directions: avoiding 011")
        expect(tab.part("way note")).to_contain_text("takes another way, which passes 012")
        expect(tab.figure("win rate")).to_have_text(f"{wet:.1%}")
        expect(tab.part("heading")).to_contain_text("2 edits")  # The way “dry” is set aside too.
