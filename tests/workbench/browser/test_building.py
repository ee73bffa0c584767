"""A new curse is drawn, tuned and saved in the page alone, and the command line plays the saved workbook alike."""

import re
import shlex

from playwright.sync_api import expect

import sim7c
from tests.support.command import sim7c as command
from tests.workbench.browser.test_editing import add_phrase

TUNED = ("013", "014", "015", "016")


def square(tab, number):
    return tab.part("map").locator(f'[data-number="{number}"]')


def choose(tab, number):
    square(tab, number).click()
    expect(tab.page.get_by_label(f"Name of terrain {number}")).to_be_visible()


def draw_the_map(tab):
    """A row from 010 to 018, drawn by keyboard; a branch north of 012; and an obstacle before 021."""
    square(tab, "010").focus()
    for added in range(11, 19):
        tab.page.keyboard.press("ArrowRight")
        tab.page.keyboard.press("Enter")
        expect(square(tab, f"{added:03d}")).to_be_focused()
    for number, added in (("012", "019"), ("019", "020")):
        tab.press(f"Add a terrain north of {number}", "map")
        expect(square(tab, added)).to_contain_class("chosen")
    tab.press("Obstacle", "Tool")
    tab.press("Add an obstacle east of 018")
    expect(square(tab, "021")).to_be_visible()  # It lies beyond the obstacle.

    tab.press("Separate 012 and 019")
    expect(tab.part("lacks")).to_contain_text("Nothing leads to 019 and 020")
    tab.page.keyboard.press("Enter")  # The gap keeps the focus.
    expect(tab.part("lacks")).not_to_contain_text("Nothing leads to")

    tab.press("Paint areas", "Tool")
    tab.fill("Name of a new area", "Hills")
    tab.press("Add the area")
    expect(tab.part("areas").get_by_role("button", name="Hills")).to_have_attribute("aria-pressed", "true")
    square(tab, "020").click()
    expect(square(tab, "020")).to_contain_class("area-1")
    tab.press("Add terrains", "Tool")


def add_a_lantern(tab):
    choose(tab, "010")
    tab.press("Item", "pieces")
    tab.part("place cards").get_by_role("button", name=re.compile("Edit .* Walking stick")).click()
    tab.fill("Name", "Lantern")
    add_phrase(tab, tab.page.get_by_role("group", name="While it is in play"), "any action gain star")
    expect(tab.part("card")).to_contain_text("When you move: draw 2 fewer cards. In any action: gain 1 star.")
    tab.press("Done")
    expect(tab.part("place cards")).to_contain_text("Lantern")


def test_a_curse_is_drawn_tuned_and_saved(serve, open_tab):
    with serve() as server:
        tab = open_tab(server.address)
        tab.fill("Name of your curse", "The Bell")
        tab.press("Draw its map")
        expect(tab.part("lacks")).to_contain_text("It has no goal yet")
        tab.page.get_by_text("Who plays").click()
        tab.choose("Games", "200")
        draw_the_map(tab)
        expect(tab.part("lacks")).to_contain_text("It has no food")
        choose(tab, "020")
        tab.press("Hunting ground", "pieces")
        expect(square(tab, "020")).to_have_accessible_name(re.compile("hunting ground"))
        add_a_lantern(tab)
        expect(tab.part("headline")).to_contain_text("Unfinished")
        choose(tab, "021")
        tab.press("Add a goal")
        expect(tab.part("headline")).to_contain_text("of games are won")
        tab.press("Edit goal 1")
        expect(tab.page.get_by_role("group", name="On a failure").last).to_be_in_viewport()
        tab.press("Cancel")
        expect(square(tab, "015").locator(".estimate")).to_contain_text("≈ −")

        tab.go("Balance")
        tab.fill("Win rate from (%)", 50)
        tab.fill("Win rate to (%)", 80)
        tab.page.get_by_text("More targets, and the time limit").click()
        tab.fill("Time limit (seconds)", 3000)
        tab.press("Untick all")
        expect(tab.part("costs").locator("input:checked")).to_have_count(0)
        for cost in ("Shore: explore", *(f"Terrain {number}: move" for number in TUNED)):
            tab.tick("costs", cost)
        tab.press("Tune")
        expect(tab.part("tuning")).to_contain_text("That can be done.")
        tab.press("Accept these edits")
        tab.press("Go to Edit")
        tab.settle()
        shown = tab.figure("win rate").inner_text()
        tab.press("Save")
        tab.press("Write")
        expect(tab.part("saved")).to_contain_text("Saved the-bell.xlsx.")
        playing = shlex.split(tab.part("saved").locator("code").text_content())
        tab.press("Close")
        expect(tab.part("changes")).to_have_text("Nothing is changed yet.")
        expect(square(tab, "021")).to_be_attached()

    (played,) = command(*playing[1:], "--json").json["cells"]
    assert f"{played['win_rate']:.1%}" == shown and 0.4 < played["win_rate"] < 0.9
    assert "terrain-011" not in sim7c.load("earlier-saves/the-bell-1.xlsx").content.cards
    cards = sim7c.load("the-bell.xlsx").content.cards
    terrains = {card.number: card for card in cards.values() if card.kind == "terrain"}
    assert len(terrains) == 12 and terrains["020"].area == "hills"
    assert terrains["012"].arrows == {"west": "011", "east": "013", "north": "019"}
    assert {card.actions["move"].cost for number, card in terrains.items() if number not in TUNED} == {3}
    assert [card.effects for card in cards.values() if card.name == "Lantern"] == [
        ["move: -2 cards", "any: +1 success"]
    ]
