"""Edits are played at once, can be undone, kept and saved, and outlive a reload and a restart."""

import shlex
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

import sim7c
from tests.support.command import CASES, sim7c as command
from tests.workbench.browser.serving import Served

CLIMB, DIVE, FISH = "cards.cliff.actions.climb", "cards.wreck.actions.dive", "cards.pool.actions.fish"


def editing(tab):
    tab.go("Edit")
    expect(tab.cell(CLIMB, "cost")).to_be_visible()
    return tab


def add_phrase(tab, group, words):
    group.get_by_role("button", name="Add a").click()
    search = tab.page.get_by_label("Search the list")
    search.fill(words)
    search.press("Enter")
    expect(search).to_have_count(0)


def points(**sides):
    return f"{100 * sim7c.compare('cove.toml', games=2000, **sides).summary['difference'][0]:+.1f}"


def test_an_edit_is_played_against_the_baseline(serve, open_tab):
    with serve("cove.toml") as server:
        tab = editing(open_tab(server.address))
        for entry, column, mark in ((CLIMB, "cost", "real"), (CLIMB, "need", "assumed"), (FISH, "cost", "invented")):
            expect(tab.cell(entry, column)).to_contain_class(f"is-{mark}")
        tab.fill("Search", "@011")
        expect(tab.cell(CLIMB, "cost")).to_be_hidden()
        expect(tab.cell(FISH, "cost")).to_be_visible()
        tab.fill("Search", "cliff climb")
        expect(tab.cell(FISH, "cost")).to_be_hidden()

        costs = sim7c.costs("cove.toml").to_dict()["costs"]
        estimate = next(row["estimate"] for row in costs if row["path"] == f"{CLIMB}.cost")
        expect(tab.cell(CLIMB, "estimate")).to_have_text(f"≈ −{round(-100 * estimate)}")
        tab.cell(CLIMB, "estimate").click()
        expect(tab.part("changes")).to_contain_text("climb cost 6 → 7")
        tab.press("Undo")
        expect(tab.part("changes")).to_have_text("Nothing is changed yet.")

        tab.edit(CLIMB, "cost", 99)
        expect(tab.part("edit error")).to_contain_text("99 is more than the limit of 40")
        expect(tab.cell(CLIMB, "cost")).to_contain_class("is-faulty")
        expect(tab.cell(CLIMB, "cost")).to_have_text("6")

        tab.edit(CLIMB, "cost", 9)
        expect(tab.part("difference")).to_contain_text("Your edits make it harder")
        expect(tab.figure("win rate")).to_have_text(points(change=f"{CLIMB}.cost=9"))
        expect(tab.cell(CLIMB, "cost")).to_contain_class("is-edited")
        tab.settle()
        for line, overrides in (("before", []), ("with your edits", [f"{CLIMB}.cost=9"])):
            survival = sim7c.run("cove.toml", games=2000, overrides=overrides).survival["survival"].tolist()
            curve = tab.series("survival", line)
            assert curve and curve == {at: round(100 * survival[min(at, len(survival) - 1)], 2) for at in curve}

        tab.fill("Name of this version", "Steep")
        tab.press("Keep")
        tab.press("Compare from here")
        tab.edit(CLIMB, "cost", 6)  # as the file has it, so it is no change
        expect(tab.part("changes")).to_have_text("Nothing is changed yet.")
        expect(tab.figure("win rate")).to_have_text(easier := points(baseline=f"{CLIMB}.cost=9"))
        words = shlex.split(tab.command("Difference in win rate").inner_text())
        assert f"{100 * command(*words[1:], '--json').json['differences'][0]['difference']:+.1f}" == easier
        tab.pick("versions", "unpin")
        expect(tab.part("versions")).to_contain_text(f"{points(change=f'{CLIMB}.cost=9')} points of win rate")
        tab.press("Undo")
        expect(tab.cell(CLIMB, "cost")).to_have_text("9")
        tab.press("Redo")
        expect(tab.cell(CLIMB, "cost")).to_have_text("6")

        tab.fill("Search", "")
        tab.edit("cards.cliff.actions.move", "cost", 5)  # a party never leaves the cliff
        expect(tab.part("difference")).to_contain_text("too small to tell from luck")
        tab.press("Restore")
        expect(tab.part("changes").locator("li")).to_have_text(["Cliff: climb cost 6 → 9 Remove"])
        for keys, change, cost in (("Control+z", "move cost 4 → 5", "6"), ("Control+Shift+z", "cost 6 → 9", "9")):
            tab.page.keyboard.press(keys)
            expect(tab.part("changes")).to_contain_text(change)
            expect(tab.cell(CLIMB, "cost")).to_have_text(cost)
        tab.press("Delete")
        expect(tab.page.get_by_role("dialog")).to_contain_text('"Steep" cannot be brought back')
        expect(tab.part("versions")).to_contain_text("Steep")
        tab.press("Delete the version")
        expect(tab.part("versions")).not_to_contain_text("Steep")


def store_a_tab_of_version_0_2_0(folder):
    (state := folder.parent / "state/sim7c/workbench").mkdir(parents=True)
    with closing(sqlite3.connect(state / "tabs.sqlite")) as database, database:
        database.executescript((CASES / "tabs-0.2.0.sql").read_text(encoding="utf-8"))
        database.execute("UPDATE tabs SET folder = ?", [ascii(str(folder))])


def test_an_old_tab_opens_a_real_card_is_entered_and_the_edits_are_saved(serve, open_tab, folder):
    originals = {file: file.read_bytes() for file in folder.iterdir()}
    store_a_tab_of_version_0_2_0(folder)
    with serve("cove.toml") as server:
        tab = open_tab(server.address)
        expect(tab.part("changes").locator("li")).to_have_text(["Cliff: climb cost 6 → 8 Remove"])
        expect(tab.part("versions")).to_contain_text("Easier 1 edit Your edits are compared with this version.")
        tab.press("Redo")
        expect(tab.cell(CLIMB, "cost")).to_have_text("9")
        tab.edit(CLIMB, "cost", "6, 7, 7, 8")
        expect(tab.part("changes")).to_contain_text("6 → 6, 7, 7, 8")
        tab.edit("cards.beach.actions.move", "cost", 2)
        tab.cell(FISH, "name").click()
        tab.press("Enter the real card")
        expect(tab.part("card")).to_contain_text("A card with no name")
        tab.fill("Name", "Tide pool")
        tab.fill("Cards to draw", 1)
        success = tab.page.get_by_role("group", name="On a success")
        for words in ("tkae 002", "take fish", "banish this"):
            add_phrase(tab, success, words)
        expect(success).to_contain_text('Unknown effect "tkae" (did you mean "take"?)')
        tab.press("Done")
        expect(tab.part("card error")).to_contain_text('Unknown effect "tkae"')
        tab.page.keyboard.press("Escape")  # This must not throw away what was typed.
        expect(tab.page.get_by_role("alert").filter(has_text="nothing you entered is lost")).to_be_visible()
        assert not tab.page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
        success.get_by_role("textbox").first.fill("take 002")
        expect(tab.part("card")).to_contain_text("Take card 002 (Fish). Take card 002 (Fish). Banish this card")
        tab.press("Done")
        expect(tab.cell(FISH, "cost")).to_contain_class("is-real")

        tab.page.get_by_role("combobox", name="Open any card").fill("rope")
        tab.page.get_by_role("option", name="Rope · Skill").click()
        expect(tab.part("card")).to_contain_text("When you climb: gain 2 stars.")
        tab.fill("Durability", 8)
        tab.press("Done")
        expect(tab.part("card error")).to_have_text("8 is more than the limit of 6.")
        tab.fill("Durability", 5)
        tab.press("Done")
        expect(tab.part("changes")).to_contain_text("Rope: durability 3 → 5")

        tab.press("Save")
        tab.fill("Name", "../outside")
        tab.press("Write")
        expect(tab.part("saved")).to_contain_text("cannot be a file's name")
        tab.fill("Name", "final")
        tab.press("Write")
        expect(tab.part("saved")).to_contain_text("sim7c apply cove.toml final --set")
        tab.press("One new workbook")
        tab.press("Write")
        expect(tab.part("saved")).to_contain_text("Wrote final.xlsx.")
        tab.press("Only my changes")
        tab.press("Write")
        expect(tab.part("saved")).to_contain_text("Wrote final.toml.")
        tab.press("Go on with the new file")
        expect(tab.part("heading")).to_contain_text("final.toml")
    assert {file: file.read_bytes() for file in originals} == originals
    assert "beach,move,2" in (folder / "final" / "moves.csv").read_text(encoding="utf-8")
    assert "cost = [6, 7, 7, 8] # a long way up" in (folder / "final" / "cove.toml").read_text(encoding="utf-8")
    for saved in ("final/cove.toml", "final.xlsx", "final.toml"):
        values = {
            row["path"]: (row["value"], row["basis"]) for row in sim7c.catalogue(saved, topics="values").rows["values"]
        }
        rope = [values[f"cards.rope.{key}"][0] for key in ("durability", "effects", "actions.craft.cost")]
        assert rope == [5, ["climb: +2 successes"], 1]
        assert values[f"{FISH}.success"] == (["take 002", "take 002", "banish this"], "real")
        assert (values[f"{FISH}.need"][0], values[f"{CLIMB}.cost"][0]) == (0, [6, 7, 7, 8])


def test_work_outlives_a_reload_and_a_restart_and_tabs_keep_apart(serve, open_tab, folder):
    with serve("cove.toml") as server:
        first = editing(open_tab(server.address))
        first.edit(CLIMB, "cost", 8)
        expect(first.part("heading")).to_contain_text("1 edit")
        second = editing(open_tab(server.address))
        expect(second.cell(CLIMB, "cost")).to_have_text("6")
        second.edit(DIVE, "need", 2)
        second.go("Table")
        second.pick("faces", "**")
        expect(second.figure("pile")).to_have_text("1")
        first.page.evaluate("window.onbeforeunload = null")  # as when the browser discards a tab to save memory
        first.page.reload()
        expect(first.part("changes").locator("li")).to_have_text(["Cliff: climb cost 6 → 8 Remove"])
        second.page.close()
    with Served(folder, folder.parent / "state", "cove.toml", port=server.port) as again:
        assert again.token != server.token
        first.page.goto(f"http://127.0.0.1:{again.port}/?view=edit")
        expect(first.part("changes").locator("li")).to_have_text(["Cliff: climb cost 6 → 8 Remove"])
        third = editing(open_tab(again.address))  # a new tab goes on from the one that was closed
        expect(third.part("changes")).to_contain_text("Wreck: dive need 4 → 2")
        third.go("Table")
        expect(third.figure("pile")).to_have_text("1")
        first.go("Start")
        first.part("earlier").get_by_role("button", name="a game at the table").click()
        first.go("Table")
        expect(first.figure("pile")).to_have_text("1")
