"""Edited copies of workbooks play the same after LibreOffice has recalculated every formula in them."""

import io
import os
import random
import shutil
import subprocess

import openpyxl
import pytest
from openpyxl.drawing.image import Image as Picture
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table
from PIL import Image

from sim7c import InputError, apply, load
from sim7c.content.readers.sheetfiles import read_grids
from tests.support.command import CASES
from tests.support.workbooks import part_of, rewrite, save_workbook, with_saved_results

# By default, LibreOffice trusts a workbook's saved results. These settings make it recalculate them all.
ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop>
<prop oor:name="ODFRecalcMode" oor:op="fuse"><value>0</value></prop>
</item></oor:items>"""

# Every cost is 2 and every formula gives 2. The key is the formula's row, whose action is named after that number.
NEEDS = {2: "=Deeds[[#This Row],[cost]]", 3: "=Base", 4: "=Own", 5: "=Helper!A1", 6: "=SUM(Before:After!E6)", 7: "=1+1"}
STATISTICS = ["=SUM(Deeds[cost])", "=SUM(Cards!E:E)", '=INDIRECT("Cards!E10")', "=OFFSET(Cards!E1,9,0)"]
CASE_EDITS = {
    "feeds.xlsx": "cards.wreck.actions.dive.cost=6",
    "table-feeds.xlsx": "cards.beach.actions.move.cost=6",
    "table-formula.xlsx": "cards.pier.actions.search.cost=7",
    "named-range.ods": "cards.pier.actions.climb.cost=7",
    "strict.xlsx": "cards.pier.actions.climb.cost=[1,2,3,4]",
}


def convert(files, ending, folder):
    """Have LibreOffice recalculate the files, and save them in `folder` in the format with this ending."""
    profile = folder.parent / "profile"
    if not profile.exists():
        (profile / "user").mkdir(parents=True)
        (profile / "user" / "registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", ending, "--outdir", folder]
    subprocess.run(["soffice", *options, *files], check=True, capture_output=True, timeout=600)


def designer_s_workbook(path):
    """Save a workbook with a table, names, array formulas, a hidden sheet and a picture of more than 2 MB."""
    cards = [["card", "kind", "number", "action", "cost", "need"]]
    cards += [["pier", "terrain", 10, f"row{row}", 2, NEEDS.get(row, 2)] for row in range(2, 11)]
    save_workbook(
        path,
        hidden=["Helper"],
        Curse=[["curse", "start"], ["gull", 10]],
        Rules=[["setting", "value"], ["include", "core"], ["action_types", ", ".join(row[3] for row in cards[1:])]],
        Before=[],
        Cards=cards,
        After=[],
        Helper=[["=Cards!E5"]],
        Stats=[STATISTICS, [None, 2]],
    )
    book = openpyxl.load_workbook(path)
    book["Cards"].add_table(Table(displayName="Deeds", ref="A1:F7"))
    book["Cards"]["F8"] = ArrayFormula("F8:F9", "=E8:E9")
    book["Stats"]["A2"] = ArrayFormula("A2:B2", "=TRANSPOSE(Cards!E9:E10)")
    book.defined_names["Base"] = DefinedName("Base", attr_text="Cards!$E$3")
    book["Cards"].defined_names["Own"] = DefinedName("Own", attr_text="Cards!$E$4")
    noise = io.BytesIO()
    Image.frombytes("RGB", (850, 850), random.Random(1).randbytes(3 * 850 * 850)).save(noise, "png")
    book["Stats"].add_image(Picture(noise), "A5")
    book.save(path)
    return with_saved_results(path, 2)


def edit_what_is_allowed(path, folder):
    """Try to set every cost and need to 5. Return a copy with all the edits that were accepted, and those edits."""
    scenario, accepted = load(path), []
    for edit in (f"cards.pier.actions.row{row}.{key}=5" for row in range(2, 11) for key in ("cost", "need")):
        try:
            apply(scenario, folder, overrides=[edit], force=True)
            accepted.append(edit)
        except InputError as error:
            assert "cannot be edited" in str(error)
    return apply(scenario, folder, overrides=accepted, force=True).path, accepted


@pytest.mark.skipif(
    not shutil.which("soffice") and os.environ.get("CI") != "true", reason="LibreOffice is not installed"
)
def test_edited_copies_play_the_same_after_a_recalculation(tmp_path):
    excel = designer_s_workbook(tmp_path / "excel.xlsx")
    convert([shutil.copy(excel, tmp_path / "libre.xlsx")], "ods", tmp_path / "converted")
    copies = []
    for original in (excel, tmp_path / "converted" / "libre.ods"):
        copy, accepted = edit_what_is_allowed(original, tmp_path / "copies")
        assert accepted == [f"cards.pier.actions.{edit}=5" for edit in ("row7.cost", "row10.cost", "row10.need")]
        assert part_of(copy, "(media|Pictures)/.*png") == part_of(original, "(media|Pictures)/.*png")
        copies.append(copy)
    copies += [
        apply(CASES / "files" / name, tmp_path / "copies", overrides=[edit]).path for name, edit in CASE_EDITS.items()
    ]
    # These two files have a wrong saved result, which shows whether LibreOffice really recalculates.
    wrong = [
        rewrite(shutil.copy(excel, tmp_path / "wrong1.xlsx"), (b"<f>1+1</f>", b"<f>3+4</f>")),
        rewrite(shutil.copy(tmp_path / "converted" / "libre.ods", tmp_path / "wrong2.ods"), (b"of:=1+1", b"of:=3+4")),
    ]

    convert([*copies, *wrong], "xlsx", after := tmp_path / "recalculated")

    for path in wrong:
        assert load(after / f"{path.stem}.xlsx").content.cards["pier"].actions["row7"].need == 7
    for copy in copies:
        assert load(after / f"{copy.stem}.xlsx").digest == load(copy).digest, copy.name
    for name in ("excel.xlsx", "libre.xlsx"):
        assert read_grids(after / name, len)[-1].lines == {1: ["15", "24", "5", "5"], 2: ["2", "5"]}
