"""Start: shipped curses, the template, uploads, files that change on disk, and the first compile."""

import zipfile

from playwright.sync_api import expect

import sim7c
from sim7c import limits


def upload(tab, *files):
    tab.go("Start")
    with tab.page.expect_file_chooser() as chooser:
        tab.press("Upload files")
    chooser.value.set_files(files)


def test_every_way_to_a_curse(serve, open_tab, folder):
    with serve() as server:
        tab = open_tab(server.address)
        assert server.token not in tab.page.url
        tab.go("Edit")
        tab.press("Choose a curse")
        expect(tab.part("shipped").locator('[data-pick="dark-chest"]')).to_contain_text("a chest with three locks")
        first = tab.part("shipped").get_by_role("button").first
        expect(first).to_contain_text("% won")
        win_rate = sim7c.run(first.get_attribute("data-pick"), games=2000).summary["win_rate"][0]
        expect(first).to_contain_text(f": {win_rate:.0%} won")
        tab.open("first-island", "shipped")
        expect(tab.figure("win rate")).to_have_text(
            f"{sim7c.run('first-island', games=2000).summary['win_rate'][0]:.1%}"
        )
        expect(tab.part("heading")).to_contain_text("Invented in part")
        expect(tab.part("map")).to_contain_text("no game is lost")

        tab.go("Start")
        tab.fill("Name of your curse", "Lost bell")
        tab.unfold("example")
        tab.press("Create")
        expect(tab.page.get_by_role("heading", level=1)).to_have_text("Lost bell")
        assert sim7c.load("Lost bell.xlsx").curses == ("lost-bell",)
        tab.go("Start")
        tab.fill("Name of your curse", "Lost bell")
        tab.unfold("example")
        tab.press("Create")
        expect(tab.part("template error")).to_contain_text("it exists already")

        upload(tab, {"name": "big.toml", "mimeType": "text/plain", "buffer": b"#" * (limits.FILE_BYTES + 1)})
        expect(tab.part("upload error")).to_contain_text("limit of 2,000,000 bytes")
        secret = folder.parent / "secret.toml"
        secret.write_text("format = 1\nhidden_word = 1\n", encoding="utf-8")
        reaching = f"format = 1\ninclude = [{str(secret)!r}]\n".encode()
        upload(tab, {"name": "reach.toml", "mimeType": "text/plain", "buffer": reaching})
        expect(tab.part("upload error")).to_contain_text("outside the folder that may be read")
        expect(tab.part("upload error")).not_to_contain_text("hidden_word")
        upload(tab, folder / "cove.toml")
        expect(tab.part("upload error")).to_contain_text('cove.toml: include: unknown pack or file "moves.csv"')
        expect(tab.part("files").locator("button", has_text="cove.toml").first).to_contain_text("uploaded")
        upload(tab, folder / "moves.csv")
        expect(tab.page.get_by_role("heading", level=1)).to_have_text("The Cove")
        tab.go("Edit")
        tab.edit("cards.beach.actions.move", "cost", 1)
        tab.press("Save")
        with zipfile.ZipFile(tab.download("Write")) as copy:
            assert b"beach,move,1" in copy.read("moves.csv")


def test_files_are_read_again_and_an_error_shows_at_its_cell(serve, open_tab, folder):
    with serve("cove.toml") as server:
        tab, sheet = open_tab(server.address), folder / "moves.csv"
        tab.go("Edit")
        cell, text = tab.cell("cards.wreck.actions.move", "cost"), sheet.read_text(encoding="utf-8")
        expect(cell).to_have_text("4")
        sheet.write_text(text.replace("wreck,move,4", "wreck,move,four"), encoding="utf-8")
        expect(tab.part("notices")).to_contain_text('moves.csv: row 3, column "cost": must be a whole number')
        expect(cell).to_contain_class("is-faulty")
        tab.edit("cards.wreck.actions.move", "cost", 5)
        expect(tab.part("heading")).to_contain_text("1 edit")
        sheet.write_text(text.replace("wreck,move,4", "wreck,move,12"), encoding="utf-8")
        expect(cell).to_have_text("12")
        expect(tab.part("notices")).to_contain_text("Removed: Wreck: move cost 4 → 5")
        tab.press("OK")
        tab.edit("cards.wreck.actions.move", "cost", 99)
        expect(cell).to_contain_class("is-faulty")
        tab.edit("cards.wreck.actions.move", "cost", 12)
        expect(cell).not_to_contain_class("is-faulty")
        expect(tab.part("notices")).to_be_hidden()
        expect(tab.figure("win rate")).to_have_text(f"{sim7c.run('cove.toml', games=2000).summary['win_rate'][0]:.1%}")


def test_the_first_compile_shows_on_the_page_and_the_table_works_meanwhile(serve, open_tab, tmp_path):
    with serve("cove.toml", NUMBA_CACHE_DIR=str(tmp_path / "empty")) as server:
        tab = open_tab(server.address)
        bar = tab.part("compiling").get_by_role("progressbar")
        expect(bar).not_to_have_attribute("aria-valuenow", bar.get_attribute("aria-valuenow"))
        tab.go("Table")
        expect(tab.figure("draw")).to_have_text("Draw 4")
