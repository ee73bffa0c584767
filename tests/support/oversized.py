"""Input past each limit, made to be slow. test_limits.py checks the messages, and benchmarks/refusals.py the cost."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sim7c import limits
from tests.support.workbooks import ods_file

HEAD = 'format = 1\ninclude = ["voracious-goddess"]\n'
ODS_ONE = '<table:table-cell office:value-type="float" office:value="1"/>'
COST = "cards.*.actions.move.cost"


class Case(NamedTuple):
    command: Callable[[Path], list]  # makes its files in this folder
    message: str


def filled(line, *, head=HEAD, tail="", lines=limits.FILE_BYTES):
    """As many lines as fit in a file, with `#` replaced by their number."""
    parts, room = [head], limits.FILE_BYTES - len(head) - len(tail)
    for number in range(lines):
        part = line.replace("#", str(number))
        if (room := room - len(part)) < 0:
            break
        parts.append(part)
    return "".join([*parts, tail])


def file(name, make, message, command=("run",)):
    def written(folder):
        data = make()
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return [*command, folder / name]

    return Case(written, message)


def toml(message, *arguments, **keys):
    return file("a.toml", lambda: filled(*arguments, **keys), message)


def includes(message, name, make, files=1):
    def written(folder):
        names = [name.replace("#", str(number)) for number in range(files)]
        for number, one in enumerate(names):
            data = make(number)
            (folder / one).write_bytes(data if isinstance(data, bytes) else data.encode())
        (folder / "top.toml").write_text(f"format = 1\ninclude = {['voracious-goddess', *names]}")
        return ["run", folder / "top.toml"]

    return Case(written, message)


def options(message, *arguments):
    return Case(lambda folder: list(arguments), message)


def workbook(rows, after="", *, sheets=1, more=()):
    """An xlsx file whose sheets all have this XML."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = "http://schemas.openxmlformats.org/package/2006"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    header = "".join(f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in ("draw", "need"))
    listed = "".join(f'<sheet name="s{n}" sheetId="{n + 1}" r:id="r"/>' for n in range(sheets))
    extra = "".join(f'<Override PartName="/xl/{name}.xml" ContentType="{kind}.{name}+xml"/>' for name, _ in more)
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{package}/content-types">{extra}'
        f'<Override PartName="/xl/workbook.xml" ContentType="{kind}.sheet.main+xml"/></Types>',
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{links}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{package}/relationships">'
        f'<Relationship Id="r" Type="{links}/worksheet" Target="s.xml"/></Relationships>',
        "xl/s.xml": f'<worksheet xmlns="{main}"><sheetData><row>{header}</row>{rows}</sheetData>{after}</worksheet>',
        **{f"xl/{name}.xml": text.replace("XMLNS", f'xmlns="{main}"') for name, text in more},
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def ods(rows, *, sheets=1):
    """An ods file whose sheets all have this XML."""
    return ods_file("".join(f'<table:table table:name="s{n}">{rows}</table:table>' for n in range(sheets)))


def ods_row(cell=ODS_ONE, *, rows=1):
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


def repeated(columns):
    return ODS_ONE.replace("/>", f' table:number-columns-repeated="{columns}"/>')


def route(name, make, message):
    return file(name, make, message, ("route",))


def card(number):
    return f'[cards.c{number}]\nkind = "temporary"\nnumber = "900"\n'


def most(signs):
    """So many lines, each with this many keys and values, are still parsed: the slowest way to pass another limit."""
    return (limits.VALUES - 15_000) // signs


ACTION = '[cards.c]\nkind = "temporary"\nnumber = "900"\n[cards.c.actions.search]\n'
SHEET = "card,kind,number\n"
ROW = "<row><c><v>1</v></c><c><v>1</v></c></row>"
UNPACKED = limits.WORKBOOK_BYTES - 2000
MERGED = "".join(f'<mergeCell ref="A{top}:A19000"/>' for top in range(2, 19_000))
SPACES = f'<table:table-cell><text:p><text:s text:c="{10**12}"/></text:p></table:table-cell>'
GODDESS = "voracious-goddess"
TOO_MANY, TOO_DEEP = "keys and values", "nested too deeply"

CASES = {
    "bytes": file("a.toml", lambda: b"#" * limits.FILE_BYTES * 20, "bytes"),
    "bytes in all": includes("characters in all", "f#.toml", lambda n: f"format = 1\n#{'#' * 1_900_000}", 3),
    "cards": toml("different cards", card("#")),
    "empty cards": toml("different cards", "c#={}\n", head=f"{HEAD}[cards]\n", lines=most(2)),
    "copies": file("a.toml", lambda: f"{HEAD}{card(0)}copies = {10**18}", "limit"),
    "actions": toml("actions are more", "a#={}\n", head=f"{HEAD}{card(0)}[cards.c0.actions]\n", lines=most(2)),
    "effects": toml("effects are more", '"count c#",', head=f"{HEAD}{ACTION}success = [", tail="]"),
    "joined effects": toml("effects are", f'"count c#{";count a" * 60}",', head=f"{HEAD}{ACTION}success = [", tail="]"),
    "counters": toml("counters are", '"count c#",', head=f"{HEAD}{ACTION}success = [", tail="]", lines=25_000),
    "long phrase": toml("limit", "if a > 1: ", head=f'{HEAD}{ACTION}success = ["', tail='count a"]'),
    "nested phrase": toml("nested", "if a > 1: ", head=f'{HEAD}{ACTION}success = ["', tail='count a"]', lines=20),
    "goals": toml("limit", '"card#.go",', head=f'{HEAD}[curses.c]\nstart = "010"\nroute = [', tail="]", lines=most(2)),
    "characters": toml("limit", "[characters.c#]\n", lines=most(2)),
    "action types": toml("limit", '"t#",', head=f"{HEAD}action_types = [", tail="]", lines=most(1)),
    "values": toml(TOO_MANY, "1,", head=f"{HEAD}rules.skill_hand = [", tail="]"),
    "long number": toml("digits", "9", head=f"{HEAD}rules.action_cap = "),
    "nested lists": toml(TOO_DEEP, "[", head=f"{HEAD}x = ", lines=most(1)),
    "nested tables": toml(TOO_DEEP, "{a=", head=f"{HEAD}x = ", lines=most(2)),
    "nested keys": toml(TOO_DEEP, "a.", tail="a = 1", lines=most(1)),
    "nested quoted keys": toml(TOO_DEEP, '"a b"\t.', tail="a = 1", lines=most(1)),
    "nested inline keys": toml(TOO_DEEP, "a.", head=f"{HEAD}x = {{", tail="a = 1}", lines=most(1)),
    "many deep keys": toml(TOO_MANY, f"k#{'.a' * 14} = 1\n"),
    "open quotes": toml("not valid TOML", '"\\'),
    "same include": toml("limit", '"base",', head="format = 1\ninclude = [", tail="]", lines=most(1)),
    "included files": includes("files are", "f#.toml", lambda n: "format = 1", limits.INCLUDED_FILES - 1),
    "include depth": includes("deeper", "f#.toml", lambda n: f'format = 1\ninclude = ["f{n + 1}.toml"]', 40),
    "large includes": includes("in all files", "f#.toml", lambda n: filled(card(f"{n}-#")), 2),
    "card rows": includes("rows", "c.csv", lambda n: filled("c#,temporary,900\n", head=SHEET)),
    "cards in rows": includes("different", "c.csv", lambda n: filled("c#,temporary,900\n", head=SHEET, lines=19_000)),
    "position": file(
        "p.toml",
        lambda: filled('"c#",', head="format = 1\npile = [", tail="]", lines=most(1)),
        "limit",
        ("run", GODDESS, "--position"),
    ),
    "route rows": route("r.csv", lambda: filled("1,1\n", head="draw,need\n"), "rows"),
    "route actions": route("r.csv", lambda: "draw,need\n" + "1,1\n" * 19_000, "actions are more"),
    "columns": route("r.csv", lambda: filled("a,", head="draw,need\n"), "columns"),
    "cells": route("r.csv", lambda: filled("1," * 200 + "\n", head=""), "filled cells"),
    "zip bomb": route("r.xlsx", lambda: workbook(ROW * 300_000), "unpacks"),
    "workbook rows": route("r.xlsx", lambda: workbook(ROW * 70_000), "rows"),
    "workbook cells": route("r.xlsx", lambda: workbook(f"<row>{'<c/>' * (UNPACKED // 4)}</row>"), "elements"),
    "far column": route("r.xlsx", lambda: workbook('<row><c r="XFD1"><v>1</v></c></row>' * 19_000), "columns"),
    "sheets": route("r.xlsx", lambda: workbook(ROW * 5000, sheets=5000), "sheets"),
    "merged cells": route("r.xlsx", lambda: workbook(ROW * 10_001, f"<mergeCells>{MERGED}</mergeCells>"), "actions"),
    "shared strings": route(
        "r.xlsx",
        lambda: workbook("", more=[("sharedStrings", f"<sst XMLNS>{'<si/>' * (UNPACKED // 5)}</sst>")]),
        "elements",
    ),
    "far row": route("r.xlsx", lambda: workbook(f'<row r="{10**12}"><c><v>1</v></c></row>'), "empty ones counted"),
    "far formats": route("r.xlsx", lambda: workbook('<row><c r="XFD1"/></row>' * 19_000), "empty ones counted"),
    "ods rows": route("r.ods", lambda: ods(ods_row() * 60_000), "rows"),
    "ods repeated rows": route("r.ods", lambda: ods(ods_row(rows=10**12)), "rows"),
    "ods repeated columns": route("r.ods", lambda: ods(ods_row(repeated(10**12))), "columns"),
    "ods repeated cells": route("r.ods", lambda: ods(ods_row(repeated(200), rows=1000), sheets=60), "filled cells"),
    "ods spaces": route("r.ods", lambda: ods(ods_row(SPACES)), "unpacks"),
    "ods sheets": route("r.ods", lambda: ods(ods_row(), sheets=5000), "sheets"),
    "games": options("games: must be", "run", GODDESS, "--games", 10**15),
    "players": options("players", "run", GODDESS, "--players", "1-99"),
    "override": options("PATH=VALUE", "run", GODDESS, "--set", "a" + " " * 9000 + "b"),
    "long override": options("limit of 10,000", "run", GODDESS, "--set", "a=" + "b" * 10_000),
    "glob": options("matches nothing", "run", GODDESS, "--set", "cards." + "*a" * 2000 + "=1"),
    "sweep": options("limit", "sweep", GODDESS, "--vary", f"{COST}=0..{10**17}"),
    "grid": options("limit", "sweep", GODDESS, "--vary", "rules.action_cap=1..900", "--vary", f"{COST}=0..40"),
    "study": options("limit", "sweep", GODDESS, "--vary", f"{COST}=0..40", "--games", 10**10),
    "tuning": options("limit", "tune", GODDESS, "--vary", f"{COST}=0..{10**17}", "--target", 0.5),
    "worlds": options("worlds", "robust", GODDESS, "--worlds", 2**40),
    "deck": options("limit", "odds", "--deck", "* " * 50_000),
    "draw": options("must be", "odds", "--max-draw", 10**9),
}
