"""Writing small xlsx and ods files for tests. In both, a text that starts with `=` is a formula with no result."""

import io
import re
import zipfile
from datetime import date, time
from xml.sax.saxutils import escape, quoteattr

import openpyxl

_MIME = "application/vnd.oasis.opendocument.spreadsheet"
_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text", "style")
)
_HIDDEN = (
    '<style:style style:name="hidden" style:family="table">'
    '<style:table-properties table:display="false"/></style:style>'
)


def save_workbook(path, *, hidden=(), **sheets):
    """Write the sheets, each a list of rows, in the format that the path's ending names."""
    if path.suffix == ".ods":
        path.write_bytes(ods_file("".join(ods_sheet(name, rows, name in hidden) for name, rows in sheets.items())))
        return path
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def rewrite(path, *changes):
    """Replace each pair's first bytes with its second, in every part of a workbook."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).replace(b" />", b"/>") for name in archive.namelist()}
    parts = {name: part.replace(b"<v></v>", b"<v/>") for name, part in parts.items()}
    for old, new in changes:
        assert any(old in part for part in parts.values()), old
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return path


def with_saved_results(path, result):
    """Give every formula of a workbook this number as its saved result, as if a spreadsheet had calculated it."""
    if path.suffix == ".ods":
        return rewrite(
            path, (b" table:formula=", b' office:value-type="float" office:value="%d" table:formula=' % result)
        )
    return rewrite(path, (b"<v/>", b"<v>%d</v>" % result), (b' fullCalcOnLoad="1"', b""))


def part_of(path, pattern):
    """Return the content of the first file within a workbook whose name matches a regular expression."""
    with zipfile.ZipFile(path) as archive:
        return archive.read(next(name for name in archive.namelist() if re.search(pattern, name)))


def ods_sheet(name, rows, hidden=False):
    """The XML of one sheet."""
    style = ' table:style-name="hidden"' * hidden
    body = "".join(f"<table:table-row>{''.join(map(_ods_cell, row))}</table:table-row>" for row in rows)
    return f'<table:table table:name="{name}"{style}>{body}</table:table>'


def _ods_cell(value):
    if value is None:
        return "<table:table-cell/>"
    if isinstance(value, bool):
        return f'<table:table-cell office:value-type="boolean" office:boolean-value="{str(value).lower()}"/>'
    if isinstance(value, date):
        return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
    if isinstance(value, time):
        return f'<table:table-cell office:value-type="time" office:time-value="{value:PT%HH%MM%SS}"/>'
    if not isinstance(value, str):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
    if value.startswith("="):
        return f"<table:table-cell table:formula={quoteattr(f'of:{value}')}/>"
    lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.split("\n"))
    return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'


def ods_file(sheets):
    """The bytes of an ods file with this XML for its sheets."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("mimetype", _MIME, zipfile.ZIP_STORED)
        archive.writestr(
            "content.xml",
            f"<office:document-content {_NAMESPACES}><office:automatic-styles>{_HIDDEN}</office:automatic-styles>"
            f"<office:body><office:spreadsheet>{sheets}</office:spreadsheet></office:body></office:document-content>",
        )
    return packed.getvalue()
