"""Finding a scenario's files by following their `include` lists, and merging their content."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sim7c import limits
from sim7c.content import paths
from sim7c.content.language.faces import parse_face
from sim7c.content.language.header import Header, OwnParts
from sim7c.content.language.schema import FORMAT
from sim7c.content.language.validation import Origin, validated
from sim7c.content.paths import Keys
from sim7c.content.readers import amounts, lines
from sim7c.content.readers.documents import read_document, require_format
from sim7c.content.readers.formula_inputs import FormulaInputs
from sim7c.content.readers.rows import SheetCell, SheetRow
from sim7c.content.readers.sizes import Allowance
from sim7c.errors import InputError, unknown
from sim7c.files import read_text

DATA = Path(__file__).resolve().parents[2] / "data"
NAMED_SECTIONS = ("cards", "characters", "areas", "curses", "modes")
_SHEET_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
GROWING_LISTS = ("action_types", "moving_types", "resources")

Within = tuple[Path, ...] | None
"""The resolved paths of the only folders that may be read, apart from built-in content. None allows every folder."""


@dataclass(frozen=True)
class Source:
    """One TOML file or spreadsheet of a scenario, parsed but not yet merged with the others or validated."""

    label: str  # The name of the file in messages.
    header: Header
    body: dict[str, Any]
    # The IDs of the curses to play when this file is loaded. By default these are the curses that it defines, or else
    # those of the files that it includes.
    plays: tuple[str, ...]
    # The entries that have `replace = true`, whose definitions in earlier files are discarded.
    replaces: frozenset[Keys] = frozenset()
    # For a spreadsheet, the row and column of each value, in words.
    places: dict[Keys, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # Warnings about parts of the file that were ignored or had to be guessed.
    path: Path | None = None  # The path of a user's file, or None for a built-in file.
    text: str = ""  # The full text of a user's TOML file. It is empty for spreadsheets and built-in files.
    # For a spreadsheet, the rows that define each card, action, setting or other entry.
    rows: dict[Keys, list[SheetRow]] = field(default_factory=dict)
    # The numbers that the file's `[amounts]` table sets in lists of earlier files, keyed by the path of the list entry.
    amounts: dict[Keys, int] = field(default_factory=dict)
    formula_inputs: FormulaInputs = field(default_factory=FormulaInputs)  # The cells that a workbook's formulas use.

    @property
    def curses(self) -> list[str]:
        """The IDs of the curses that this file defines or changes."""
        return list(self.body["curses"]) if isinstance(self.body.get("curses"), dict) else []

    @cached_property
    def removes(self) -> tuple[Keys, ...]:
        """The paths that the file's `remove` key takes out of the earlier files."""
        return tuple(map(paths.split, self.header.remove))

    def place(self, keys: Keys) -> str:
        """Return the file name and the line or cell of the value at this path, for use in a message."""
        keys = ("amounts", paths.dotted(keys)) if keys in self.amounts else keys
        if self.text and (line := lines.line_of(self.text, keys)):
            return f"{self.label}: line {line}"
        return next(
            (self.places[keys[:depth]] for depth in range(len(keys), 0, -1) if keys[:depth] in self.places), self.label
        )

    def cells_of(self, keys: Keys) -> tuple[SheetCell, ...]:
        """Return the spreadsheet cells that hold the value at this path, or else the empty cell where it would go."""
        is_setting = any("setting" in row.cells for row in self.rows.get(keys, ()))
        rows, column = (self.rows[keys], "value") if is_setting else (self.rows.get(keys[:-1], []), str(keys[-1]))
        cells = [row.cell(column) for row in rows if row.location and column in row.location.columns]
        return tuple([cell for cell in cells if cell.text] or cells[:1])


def shipped_curses() -> list[str]:
    """Return the names of the built-in curses, which are invented stand-ins for the real ones."""
    return sorted(path.stem for path in (DATA / "curses").glob("*.toml"))


def shipped_examples() -> list[str]:
    """Return the names of the built-in scenarios that use real cards and cannot be mixed with the invented curses."""
    return sorted(path.stem for path in (DATA / "examples").glob("*.toml"))


def shipped_packs() -> list[str]:
    """Return the names of the built-in packs of cards that a file can list in `include`."""
    return sorted(path.parent.name for path in DATA.glob("*/pack.toml"))


def shipped_path(name: str) -> Path | None:
    """Return the file of the built-in curse, example or pack with this name, or None if there is none."""
    if name in shipped_examples():
        return DATA / "examples" / f"{name}.toml"
    if name in shipped_curses():
        return DATA / "curses" / f"{name}.toml"
    return DATA / name / "pack.toml" if name in shipped_packs() else None


def require_within(path: Path, within: Within, label: str) -> None:
    """Raise InputError unless a file, after resolving symbolic links, is built in or in one of the allowed folders."""
    if within is None:
        return
    # Resolving a network path would contact that computer, so we resolve only paths on the allowed folders' drives.
    drives = {"", DATA.drive.lower(), *(folder.drive.lower() for folder in within)}
    local = path.drive.lower() in drives and "\0" not in str(path)
    if not local or not any(map(Path(os.path.realpath(path)).is_relative_to, (DATA, *within))):
        named = f", {within[0]}" if within else ""
        raise InputError(f"{label}: it lies outside the folder that may be read{named}")


class Library:
    """Reads the files of one scenario, each only once, and lists an included file before the one that includes it."""

    def __init__(self, within: Within = None) -> None:
        self._within = within
        self._read: dict[Path, Source] = {}
        self._allowance = Allowance()
        self.add(DATA / "defaults.toml")

    @property
    def sources(self) -> list[Source]:
        """The files that have been read so far, in the order in which they are merged."""
        return list(self._read.values())

    def add(self, path: Path, through: tuple[Path, ...] = (), includers: tuple[Header, ...] = ()) -> Source:
        """Read a file and everything that it includes, and return the file.

        Args:
            path: The file to read.
            through: The chain of files whose `include` lists led to this one, outermost first.
            includers: The headers of the files in that chain.
        """
        require_within(path, self._within, str(path))
        real = path.resolve()
        if real in self._read:
            return self._read[real]
        label = real.relative_to(DATA).as_posix() if real.is_relative_to(DATA) else str(path)
        if real in through:
            cycle = " -> ".join(step.name for step in (*through[through.index(real) :], real))
            raise InputError(f"{label}: include cycle: {cycle}")
        if len(through) > limits.INCLUDE_DEPTH:
            raise InputError(f"{label}: includes are nested deeper than the limit of {limits.INCLUDE_DEPTH}")
        if len(self._read) >= limits.INCLUDED_FILES:
            raise InputError(f"{label}: more than the limit of {limits.INCLUDED_FILES} files are included")
        if path.suffix.lower() in _SHEET_ENDINGS:
            source = _sheet_source(path, label, includers or (Header(format=FORMAT),))
            # A workbook counts for at most `FILE_BYTES` characters. We assume that any bytes beyond that are pictures.
            characters = min(path.stat().st_size, limits.FILE_BYTES)
            self._allowance.spend(label, characters=characters, values=len(source.places))
        else:
            source = Source(label, *_split_header(read_document(path, label, self._allowance), label), ())
        if not real.is_relative_to(DATA):
            source = replace(source, path=real, text="" if path.suffix.lower() in _SHEET_ENDINGS else read_text(path))
        header, body = source.header, source.body
        through, includers = (*through, real), (*includers, header)
        included = [self.add(_locate(name, path, label, self._within), through, includers) for name in header.include]
        header = _without_marks_on_sheets(header, body, included)
        curses = body.get("curses")
        known = {curse for source in self._read.values() for curse in source.curses}
        own = [curse for curse in curses if curse not in known] if isinstance(curses, dict) else []
        inherited = [curse for other in included for curse in other.plays if ("curses", curse) not in source.removes]
        plays = own or inherited
        plays = plays if header.play is None else header.play
        replaces = _take_replaces(body, label)
        self._read[real] = replace(source, header=header, plays=tuple(dict.fromkeys(plays)), replaces=replaces)
        return self._read[real]


def _sheet_source(path: Path, label: str, includers: tuple[Header, ...]) -> Source:
    """Read a spreadsheet. The `stand_in` and `assumed` keys of the file that includes it apply to its cards too."""
    from sim7c.content.readers.cardsheets import read_card_sheet

    sheet = read_card_sheet(path, ignored=OwnParts.of(includers))
    includer = includers[-1]
    marks = {pattern: mark for pattern, mark in includer.assumed.items() if _matches_any(sheet.body, pattern)}
    document = {"format": FORMAT, "stand_in": includer.stand_in, **({} if sheet.whole else {"include": []})}
    header, body = _split_header(document | sheet.body, label, lambda keys: sheet.places.get(keys[:1], label))
    header = header.model_copy(update={"assumed": marks | header.assumed | sheet.assumed})
    return Source(
        label,
        header,
        body,
        (),
        places=sheet.places,
        notes=tuple(sheet.notes),
        rows=sheet.rows,
        formula_inputs=sheet.formula_inputs,
    )


def _without_marks_on_sheets(header: Header, body: dict[str, Any], included: list[Source]) -> Header:
    """Return a file's header without the `[assumed]` entries that match values only in its included spreadsheets.

    `_sheet_source` has already copied those entries to the headers of the spreadsheets.
    """
    passed = {pattern for source in included if source.places for pattern in source.header.assumed}
    kept = {path: mark for path, mark in header.assumed.items() if path not in passed or _matches_any(body, path)}
    return header.model_copy(update={"assumed": kept})


def _matches_any(body: dict[str, Any], pattern: str) -> bool:
    """Return whether a path or glob matches any value in a file's body."""
    try:
        return bool(paths.find(body, pattern))
    except InputError:  # A malformed pattern is reported later, when the file's `[assumed]` table is checked.
        return False


def _take_replaces(body: dict[str, Any], label: str) -> frozenset[Keys]:
    """Delete the key `replace` from each entry of a file's body, and return the entries for which it was true."""
    found: set[Keys] = set()
    for section in NAMED_SECTIONS:
        for name, entry in body[section].items() if isinstance(body.get(section), dict) else ():
            whole = entry.pop("replace", False) if isinstance(entry, dict) else False
            if not isinstance(whole, bool):
                raise InputError(f"{label}: {paths.dotted((section, name, 'replace'))}: must be true or false")
            if whole:
                found.add((section, name))
    return frozenset(found)


def merge(sources: list[Source]) -> dict[str, Any]:
    """Merge the files into one tree of content, which is not yet validated.

    Tables merge key by key, and a later value replaces an earlier one. Deck counts are added together, and the lists of
    action types and resources are extended.
    """
    tree: dict[str, Any] = {}
    for source in sources:
        for keys in source.removes:
            tree = _without(tree, keys)
        for section, name in source.replaces:
            if isinstance(entries := tree.get(str(section)), dict) and name in entries:
                # Setting the entry to None, instead of deleting it, keeps its position in the table.
                tree[str(section)] = entries | {name: None}
        for key, value in source.body.items():
            old = tree.get(key)
            if key in GROWING_LISTS and isinstance(old, list) and isinstance(value, list):
                tree[key] = old + [name for name in value if name not in old]
            elif key == "deck" and isinstance(value, dict):
                tree[key] = _add_decks(old if isinstance(old, dict) else {}, value, source)
            elif key in NAMED_SECTIONS and source.header.stand_in:
                tree[key] = _merged(old, _as_stand_ins(value, old if isinstance(old, dict) else {}))
            else:
                tree[key] = _merged(old, value)
        tree = amounts.with_amounts(tree, source.amounts)
    return tree


def _without(tree: dict[str, Any], keys: Keys) -> dict[str, Any]:
    """Return a copy of the content without the key at this path.

    If the key is a card face in a deck, every spelling of that face is removed, such as both `*L` and `L*`.
    """
    table = paths.value_at(tree, keys[:-1])
    if not isinstance(table, dict):
        return tree
    is_face = paths.holds_faces(keys[:-1])
    kept = {key: value for key, value in table.items() if (_face_spelling(key) if is_face else key) != keys[-1]}
    return dict(paths.with_value(tree, keys[:-1], kept))


def _face_spelling(text: str) -> str:
    """Return the standard spelling of a face. Text that is not a face is left for validation to report."""
    try:
        return str(parse_face(text))
    except InputError:
        return text


def _merged(old: Any, new: Any) -> Any:
    """Merge two tables recursively, key by key. For anything but two tables, return the new value."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new


def _as_stand_ins(section: Any, defined: dict[str, Any]) -> Any:
    """Return a section, such as `cards`, in which each entry that is not already defined is flagged as a stand-in."""
    if not isinstance(section, dict):
        return section
    return {
        key: {"stand_in": True} | entry if isinstance(entry, dict) and defined.get(key) is None else entry
        for key, entry in section.items()
    }


def _add_decks(old: dict[str, Any], new: dict[str, Any], source: Source) -> dict[str, Any]:
    """Add one file's deck counts to those of the earlier files. A negative count removes cards."""
    decks, label = dict(old), source.label
    for part, faces in new.items():
        if not isinstance(faces, dict):
            raise InputError(f"{label}: deck.{part}: must be a table of face = copies, under common or character")
        counts = decks[part] = dict(decks.get(part, {}))
        for text, copies in faces.items():
            try:
                face = str(parse_face(text))
            except InputError as error:
                raise InputError(f"{label}: deck.{part}: {error}") from None
            place, available = f'deck.{part}."{text}"', counts.get(face, 0)
            if type(copies) is not int:
                raise InputError(f"{label}: {place}: must be a whole number, not {copies!r:.40}")
            if available + copies < 0:
                raise InputError(
                    f"{source.place(('deck', part, text))}: {place}: it removes {-copies:,} of these cards, "
                    f"but the files before this one have {available:,}"
                )
            counts[face] = available + copies
    return decks


def _locate(name: str, includer: Path, label: str, within: Within) -> Path:
    """Return the path of the built-in content or the file that an entry of an `include` list names."""
    if shipped := shipped_path(name):
        return shipped
    path = includer.parent / name.replace("\\", "/")
    require_within(path, within, f"{label}: include: {name[:200]}")
    try:
        if path.is_file():
            return path
    except (OSError, ValueError):
        pass
    raise InputError(
        f"{label}: include: {unknown('pack or file', name, shipped_packs() + shipped_curses() + shipped_examples())}"
    )


def _split_header(document: dict[str, Any], label: str, origin: Origin | None = None) -> tuple[Header, dict[str, Any]]:
    """Split a parsed file into its validated header and its body, which is the part that is merged with other files."""
    require_format(document, label)
    own = {key: value for key, value in document.items() if key in Header.model_fields}
    body = {key: value for key, value in document.items() if key not in own}
    return validated(Header, own, origin or (lambda keys: label)), body
