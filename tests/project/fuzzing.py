"""Fuzz the readers and parsers with atheris. Whatever the input, only `InputError` may come of it.

    python -m tests.project.fuzzing TARGET [-max_total_time=60]    (needs the `fuzz` extra)

A find is saved under build/fuzz. Mend it, and add it to test_fuzzing.py.
"""

import copy
import io
import json
import struct
import sys
import tempfile
import tomllib
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from tests.support.workbooks import ods_file, ods_sheet

ROOT = Path(__file__).resolve().parents[2]
KEPT = ROOT / "tests" / "released"
SHEET_PART = "xl/worksheets/sheet1.xml"
EFFECTS = (
    "either give up 2 food; repair 1 or discard 1 from hand per involved character",
    "if luck >= players or not holding 010 and near fire: may take 010 banner gear each per success",
)
LASTING_EFFECTS = (
    "in this area: if deck < 9: after each failed move, climb: everyone: discard 1 per player",
    "any: -1 card and/or -2 cards and/or curse = star, keep curse by discarding 2 food",
    "climb: draw again by discarding this\nany: draw 2 more\nforbid swim\nsupply fire, wood",
)
AWKWARD = [
    0,
    1,
    2,
    5,
    -1,
    41,
    128,
    256,
    40_000,
    10**6,
    2**31,
    2**63,
    0.5,
    True,
    False,
    "",
    " ",
    "*",
    "²",
    "٣",
    "9" * 5000,
]
AWKWARD += [
    "a.b",
    "000",
    "999-1",
    "1-999999999",
    [],
    [[]],
    [""],
    [0],
    [1, 2],
    [{}],
    {},
    {"": 1},
    {"a": {}},
    {"a": 10**9},
]


def phrase(data, folder):
    from sim7c import InputError
    from sim7c.content.language.effects import parse_condition, parse_effects
    from sim7c.content.language.faces import parse_faces
    from sim7c.content.language.modifiers import parse_modifier
    from sim7c.content.ranges import Range
    from sim7c.content.readers.routes import read_route

    text = data.decode(errors="replace")
    for parse in (parse_condition, parse_faces, parse_modifier, Range.read):
        with suppress(InputError):
            parse(text)
    with suppress(InputError):
        read_route([text])
    parse_effects(text.split("\n"))


def played_phrase(data, folder):
    """A phrase that parses is checked and played, as a consequence and as a lasting effect."""
    from sim7c import InputError

    text = json.dumps(data.decode(errors="replace").split("\n"), ensure_ascii=False)
    for path in ("cards.beach.effects", "cards.*.actions.*.failure", "cards.*.actions.*.success"):
        with suppress(InputError):
            _play(_released().changed([f"{path}={text}"]))


def override(data, folder):
    _play(_released().changed(data.decode(errors="replace").split("\n")))


def scenario(data, folder):
    from sim7c import load

    _saved(folder / "cards.csv", (KEPT / "cards.csv").read_bytes())
    _play(load(_saved(folder / "fuzzed.toml", data)))


def values(data, folder):
    """Valid TOML with wrong values, which gets further than changed bytes do. Four bytes make each change."""
    from sim7c.content.language.schema import Action, Card, Mode, Rules
    from sim7c.content.readers.position import Position

    name = "position.toml" if data[:1] < b"\x60" else "island.toml"
    tree = tomllib.loads((KEPT / name).read_text(encoding="utf-8"))
    keys = sorted({key for model in (Action, Card, Mode, Position, Rules) for key in model.model_fields})
    for place, key, value in struct.iter_unpack("<HBB", data[1 : 1 + (len(data[1:17]) & ~3)]):
        places = list(_places(tree))
        holder, old = places[place % len(places)]
        choices = [*AWKWARD, *(one[at] for one, at in places)]
        holder[keys[key % len(keys)] if key > 127 and isinstance(holder, dict) else old] = copy.deepcopy(
            choices[value % len(choices)]
        )
    text = "\n".join(f"{json.dumps(key)} = {_inline(value)}" for key, value in tree.items())
    (position if name == "position.toml" else scenario)(text.encode(), folder)


def _places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])


def _inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_inline(one)}" for key, one in value.items()) + "}"
    return f"[{', '.join(map(_inline, value))}]" if isinstance(value, list) else json.dumps(value)


def position(data, folder):
    _play(_released().starting_from(_saved(folder / "position.toml", data)), players=None)


def cards(data, folder):
    from sim7c import load

    _saved(folder / "cards.csv", data)
    _play(
        load(_saved(folder / "top.toml", f"format = 1\ninclude = {[str(KEPT / 'island.toml'), 'cards.csv']}".encode()))
    )


def route(data, folder):
    from sim7c.content.readers.routes import read_route

    read_route(_saved(folder / "route.csv", data))


def workbook(data, folder):
    """The input is one sheet's XML: a change to a packed file would only break its checksum."""
    from sim7c.content.readers.routes import read_route

    with zipfile.ZipFile(folder / "route.xlsx", "w") as archive:
        for name, part in (_workbook_parts() | {SHEET_PART: data}).items():
            archive.writestr(name, part)
    read_route(folder / "route.xlsx")


def ods(data, folder):
    """The input is the XML of the sheets."""
    from sim7c.content.readers.routes import read_route

    read_route(_saved(folder / "route.ods", ods_file(data.decode(errors="replace"))))


TARGETS = {
    target.__name__: target
    for target in (phrase, played_phrase, override, scenario, values, position, cards, route, workbook, ods)
}


def examples(name):
    """Good input to start from."""
    from sim7c.content import survey
    from sim7c.content.paths import dotted

    content = _released().content
    if name in ("phrase", "played_phrase"):
        phrases = [one for card in content.cards.values() for one in (*card.effects, *card.on_reveal)]
        phrases += ["\n".join(one.action.success) for one in survey.actions(content)]
        phrases += [*EFFECTS, *LASTING_EFFECTS]
        return [one.encode() for one in (*phrases, "* *L R7 curse", "a.b+=1..4:2", "Hunt: 3/2 recover=9 retry")]
    if name == "override":
        changes = [f"{dotted(('rules', key))}={value}" for key, value in content.rules.model_dump().items()]
        changes += ["cards.*.actions.*.cost+=1", 'deck.common."*L"-=1', "cards.*.actions.*.success.1=recover 3"]
        return [
            one.encode()
            for one in (*changes, "cards.beach.arrows={north = 11}", "modes.*.revivals=2", "cards.*.copies*=1.5")
        ]
    return {
        "scenario": [(KEPT / "island.toml").read_bytes()],
        "values": [bytes([first] * 5) for first in (1, 200)],
        "position": [(KEPT / "position.toml").read_bytes()],
        "cards": [(KEPT / "cards.csv").read_bytes()],
        "route": [(ROOT / "tests/cases/trek.csv").read_bytes()],
        "ods": [ods_sheet("Route", [["action", "draw", "mine"], ["Climb", 3, "=1+1"], [None, "1", True]]).encode()],
        "workbook": [_workbook_parts()[SHEET_PART]],
    }[name]


def attempt(name, data, folder):
    """Raises whatever would reach a user as a traceback."""
    from sim7c import InputError

    with suppress(InputError):
        TARGETS[name](data, folder)


def _saved(path, data):
    path.write_bytes(data)
    return path


def _play(loaded, players=2):
    """What is accepted must also be fit to check and to play."""
    from sim7c import check
    from sim7c.engine.games import Cell
    from sim7c.runner.cells import grid

    _ = loaded.assumptions
    check(loaded)
    for choice in grid([loaded], players=players, modes=None, agents="steady"):
        Cell(*choice).play(0, 0, 2)


@cache
def _released():
    from sim7c import load

    return load(KEPT / "island.toml")


@cache
def _workbook_parts():
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["action", "draw", "need"], ["Climb", 3, 2.0], [None, 1, "1"], ["Swim", 2]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active["E1"], book.active["E2"] = "remark", "=1+1"
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def main(name, *flags):
    import atheris

    with atheris.instrument_imports(include=["sim7c.content", "sim7c.files", "sim7c.tables.build"]):
        import sim7c.authoring.check
        import sim7c.content.ranges
        import sim7c.content.readers.cardsheets
        import sim7c.content.readers.ods
        import sim7c.content.readers.routes
        import sim7c.content.readers.xlsx
        import sim7c.tables.build  # noqa: F401
    from sim7c.engine.games import load_engine

    load_engine()
    corpus = ROOT / "build" / "fuzz" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, example in enumerate(examples(name)):
        (corpus / f"example-{number}").write_bytes(example)
    # Words and awkward values, which changes of single bytes would seldom spell.
    words = {word for example in examples(name) for word in example.replace(b",", b" ").split()}
    words |= {
        one.encode() for one in ("9" * 30, "9" * 5000, "-1", "0", "nan", "inf", "1e999", "²", "٣", "[]", "{}", '""')
    }
    words |= {b"true", b"1.5", b"2020-01-01", b"\\u0000", b"*", b"[[1]]", b"0x"}
    spelled = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words) if len(word) <= 64)
    corpus.with_suffix(".words").write_text("".join(f'"{word}"\n' for word in spelled))
    usual = ["-max_total_time=60", "-timeout=10", f"-artifact_prefix={corpus}-", f"-dict={corpus}.words"]
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup([name, *usual, *flags, str(corpus)], lambda data: attempt(name, data, Path(folder)))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
