"""Every view is accessible, fits a phone, works by keyboard, and shows users' text as text."""

import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

ODD = "<img src=x onerror=alert(1)>{{7*7}}{b|x}"
CLIMB = "cards.cliff.actions.climb"
STILL = "!document.getAnimations().some(one => one.effect.target.checkVisibility())"


def assert_sound(tab):
    """At a desktop's width in the light theme, and at a phone's in the dark one."""
    tab.page.mouse.move(0, 0)
    expect(tab.page.locator(".ag-tooltip")).to_have_count(0)
    for width, scheme in ((390, "dark"), (1280, "light")):
        tab.page.set_viewport_size({"width": width, "height": 800})
        tab.page.emulate_media(color_scheme=scheme)
        expect(tab.page.locator("body")).to_contain_class(f"body--{scheme}")
        tab.page.wait_for_function(f"{STILL} && document.body.scrollWidth <= innerWidth")
        found = Axe().run(tab.page).response["violations"]
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], node["html"], node["failureSummary"]) for one in serious for node in one["nodes"][:2]] == []
    assert tab.page.locator('img[src="x"]').count() == 0


def test_every_view_with_odd_names(serve, open_tab, folder):
    name = json.dumps(ODD)
    named = "".join(f"cards.{card}.name = {name}\n" for card in ("cliff", "wreck", "rope", "pool"))
    odd = f'format = 1\ninclude = ["cove.toml"]\ncurses.cove.name = {name}\nmodes.{name}.revivals = 1\n{named}'
    (folder / "odd.toml").write_text(odd, encoding="utf-8")
    with serve() as server:
        tab = open_tab(server.address)
        expect(tab.part("shipped")).to_contain_text("Goddess")
        assert_sound(tab)
        tab.open("odd.toml")
        expect(tab.page.get_by_role("heading", level=1)).to_have_text(ODD)
        tab.with_few_games().tick("Modes to show", ODD.capitalize())
        expect(tab.part("survival").locator("text", has_text="onerror")).to_have_text(ODD)
        tab.settle()
        tab.part("survival").hover()
        expect(tab.part("survival").locator(".chart-tip")).to_contain_text(ODD)
        tab.choose("Terrain", f"012 {ODD}")
        for part in ("causes", "stages", "terrain"):
            expect(tab.part(part)).to_contain_text(ODD)
        assert_sound(tab)

        tab.press("Edit its cards")
        expect(tab.cell(CLIMB, "name")).to_have_text(ODD)
        tab.edit(CLIMB, "cost", 7)
        expect(tab.part("changes")).to_contain_text(ODD)
        expect(tab.cell(CLIMB, "cost")).to_contain_class("is-edited")
        tab.edit(CLIMB, "failure", ODD)
        expect(tab.cell(CLIMB, "failure")).to_contain_class("is-faulty")
        tab.cell(CLIMB, "name").hover()
        expect(tab.page.locator(".ag-tooltip")).to_have_text(ODD)
        tab.fill("Name of this version", ODD)
        tab.press("Keep")
        expect(tab.part("versions")).to_contain_text(ODD)
        tab.settle()
        assert_sound(tab)
        tab.cell(CLIMB, "name").click()
        expect(tab.part("card")).to_contain_text(ODD)
        assert_sound(tab)
        tab.press("Cancel")

        tab.go("Balance")
        expect(tab.part("costs")).to_contain_text(ODD)
        tab.press("Price the cards")
        expect(tab.part("prices")).to_contain_text(ODD)
        assert_sound(tab)
        tab.go("Replay")
        expect(tab.part("step")).to_be_visible()
        tab.press("Last action")
        expect(tab.part("step")).to_contain_text(ODD)
        assert_sound(tab)
        tab.go("Table")
        expect(tab.figure("draw")).to_be_visible()
        assert_sound(tab)
        tab.press("Enter a game under way")
        assert_sound(tab)
        tab.press("Done")
        tab.press("Can we reach food?")
        expect(tab.figure("fed")).to_be_visible()
        assert_sound(tab)


def tab_to(tab, target):
    for _ in range(60):
        tab.page.keyboard.press("Tab")
        if target.evaluate("element => element.contains(document.activeElement)"):
            return
    raise AssertionError(f"Tab never reaches {target}")


def test_a_curse_is_opened_edited_and_undone_by_keyboard(serve, open_tab):
    with serve() as server:
        tab = open_tab(server.address)
        keys = tab.page.keyboard
        tab_to(tab, tab.part("files").get_by_role("button", name="cove.toml"))
        keys.press("Enter")
        expect(tab.part("verdict")).to_be_visible()
        tab_to(tab, easy := tab.part("Mode").get_by_role("button", name="Easy", exact=True))
        keys.press("Space")
        expect(easy).to_have_attribute("aria-pressed", "true")
        expect(easy).to_be_focused()
        tab_to(tab, tab.page.get_by_role("navigation").get_by_role("button", name="Edit"))
        keys.press("Enter")
        tab_to(tab, tab.page.get_by_label("Search"))
        keys.type("cliff climb")
        expect(tab.page.locator(f'[row-id="{CLIMB}"]')).to_have_attribute("row-index", "0")
        tab_to(tab, tab.page.locator(".values"))
        for key in ("ArrowDown", "ArrowRight", "ArrowRight", "8", "Enter"):
            keys.press(key)
        expect(tab.part("changes")).to_contain_text("climb cost 6 → 8")
        tab_to(tab, tab.page.get_by_role("button", name="Undo"))
        keys.press("Enter")
        expect(tab.cell(CLIMB, "cost")).to_have_text("6")
