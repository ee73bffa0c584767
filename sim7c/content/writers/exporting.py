"""A scenario as files of its own: its cards and actions as rows, and all else as one TOML document."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from sim7c.content import paths
from sim7c.content.assumptions import Assumption, assumptions
from sim7c.content.language.schema import FORMAT, Content, Header
from sim7c.content.paths import Keys
from sim7c.content.readers import cells
from sim7c.content.readers.cardsheets import COLUMNS
from sim7c.content.readers.grids import cell_text
from sim7c.content.readers.rows import Row
from sim7c.content.readers.sources import Library, Source, merge
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError

Cells = dict[str, str | int]
_CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")
_FIRST_COLUMNS = ("card", "action", "name", "kind", "number")
_LAST_COLUMNS = ("stand_in", "assumed", "why")


class Parts(NamedTuple):
    """What the files hold. The document has no `include` yet."""

    sheets: dict[str, list[list[str | int]]]  # `cards` and `actions`, each with its header first
    document: dict[str, Any]


def parts(scenario: Scenario) -> Parts:
    """Split a scenario. What a cell cannot hold stays in the document, which is laid over the sheets."""
    defaults = Library().sources
    full, brief = scenario.content.model_dump(), scenario.content.model_dump(exclude_defaults=True)
    marks = {paths.find(full, one.path)[0]: one for one in scenario.assumptions}
    for keys in marks:
        _copy(full, brief, keys)
    rows: dict[str, list[Cells]] = {"cards": [], "actions": []}
    cards = brief.get("cards", {})
    for name in list(takewhile(lambda name: _has_plain_ids(name, cards[name]), cards)):
        _move_to_rows(name, cards, rows, marks)

    standard = Content.model_validate(merge(defaults)).model_dump()
    body = {key: value for key, value in brief.items() if value and not standard[key]}
    body = _differences({key: value for key, value in full.items() if standard[key]}, standard, brief) | body
    if brief.get("deck"):
        body["deck"] = brief["deck"]
    changed = [name for name, mode in full["modes"].items() if mode != standard["modes"].get(name)]
    body["modes"] = {name: brief["modes"][name] for name in changed}  # whole, since merging cannot take a key away
    for one in assumptions(defaults, []):
        if one not in scenario.assumptions:
            _copy(full, body, paths.find(standard, one.path)[0])
    replaces: frozenset[Keys] = frozenset(("modes", name) for name in changed if name in standard["modes"])
    inherited = assumptions([*defaults, Source("", Header(format=FORMAT), body, (), replaces)], [])
    for _, replaced in replaces:
        body["modes"][replaced]["replace"] = True
    own = {keys: one for keys, one in marks.items() if one not in inherited}
    for keys in own:
        _copy(full, body, keys)
    assumed = {one.path: _mark(one) for one in own.values()}
    document = {"play": list(scenario.curses), **dict(sorted(body.items(), key=lambda item: list(full).index(item[0])))}
    return Parts({name: _grid(name, found) for name, found in rows.items()}, document | {"assumed": assumed})


def _copy(source: dict[str, Any], target: dict[str, Any], keys: Keys) -> None:
    """Give the value at this path, or the whole list or number that stands where the path ends."""
    key, rest = str(keys[0]), keys[1:]
    if rest and isinstance(source.get(key), dict):
        _copy(source[key], target.setdefault(key, {}), rest)
    elif source.get(key) is not None:
        target[key] = source[key]


def _differences(full: dict[str, Any], standard: dict[str, Any], brief: dict[str, Any]) -> dict[str, Any]:
    """Return what must be laid over `standard` to make `full`. `brief` is `full` without the keys at their defaults."""
    found = {}
    for key, value in full.items():
        if isinstance(value, dict) and isinstance(standard.get(key), dict):
            if inner := _differences(value, standard[key], brief.get(key, {})):
                found[key] = inner
        elif value != standard.get(key):
            found[key] = brief.get(key, value)
    return found


def _has_plain_ids(name: str, card: dict[str, Any]) -> bool:
    return all(_is_plain(text) and '"' not in text for text in (name, *card.get("actions", {})))


def _is_plain(text: str) -> bool:
    return cell_text(text) == text and not _CONTROL.search(text)


def _move_to_rows(
    name: str, cards: dict[str, Any], rows: dict[str, list[Cells]], marks: dict[Keys, Assumption]
) -> None:
    card = cards[name]
    identity = f"'{name}" if name.isdigit() and len(name) < 3 else cells.as_text(name)
    rows["cards"].append({"card": identity, **_take_cells(card, ("cards", name), marks)})
    for deed, action in list(card.get("actions", {}).items()):
        taken = _take_cells(action, ("cards", name, "actions", deed), marks)
        rows["actions"].append({"card": identity, "action": cells.as_text(deed), "cost": 0, "need": 0, **taken})
        if not action:
            del card["actions"][deed]
    if not card.get("actions"):
        card.pop("actions", None)
    if not card:
        del cards[name]


def _take_cells(table: dict[str, Any], place: Keys, marks: dict[Keys, Assumption]) -> Cells:
    """Take out of `table` and `marks` all that one row can hold."""
    row: Cells = {}
    assumed: list[str] = []
    for key in [key for key in table if key != "actions"]:
        cell = cells.written(key, table[key])
        own = {keys: marks[keys] for keys in _within((*place, key), table[key]) if keys in marks}
        words = [_mark_text(keys[len(place) :], one) for keys, one in own.items()]
        whys = {cells.as_text(one.why) for one in own.values()} | ({str(row["why"])} if "why" in row else set())
        if _reads_back(key, cell, table[key]) and all(words) and len(whys) <= 1 and all(map(_is_plain, whys)):
            row[key] = cell
            assumed += words
            row.update(("why", why) for why in whys)
            del table[key]
            for keys in own:
                del marks[keys]
    return row | ({"assumed": ", ".join(assumed)} if assumed else {})


def _within(keys: Keys, value: Any) -> Iterator[Keys]:
    yield keys
    for inner in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*keys, inner)


def _reads_back(key: str, cell: str | int, value: Any) -> bool:
    try:
        return _is_plain(str(cell)) and bool(cells.read_cell(Row("", {key: str(cell)}), key) == value)
    except InputError:
        return False


def _mark_text(keys: Keys, assumption: Assumption) -> str:
    """Return a mark as a cell holds it, such as `success.1 2 to 4`, or an empty text if no cell can."""
    path, values = paths.dotted(keys), assumption.plausible
    fits = isinstance(values, range) and values[0] >= 0 and re.fullmatch(r"[\w.-]+", path)
    return f"{path} {assumption.plausible_text}" if fits else ""


def _mark(assumption: Assumption) -> dict[str, Any]:
    values = assumption.plausible
    form = {"range": [values[0], values[-1]]} if isinstance(values, range) else {"choices": list(values)}
    return {**form, "why": assumption.why}


def _grid(sheet: str, rows: list[Cells]) -> list[list[str | int]]:
    """Build a sheet with every column, used or not, so that it shows what may be filled in."""
    own = ["card", *cells.CARD_KEYS] if sheet == "cards" else ["card", "action", *cells.ACTION_KEYS]
    header = sorted(
        {*own, "assumed", "why"},
        key=lambda name: (name in _LAST_COLUMNS, (_FIRST_COLUMNS + COLUMNS).index(name)),
    )
    return [list(header), *([row.get(name, "") for name in header] for row in rows)]
