"""Opens the zip archive of an xlsx or ods workbook, within the limits on its size."""

import io
import zipfile
from pathlib import Path
from typing import Any

from sim7c import limits
from sim7c.errors import InputError

ZIP_SIGNATURE = b"PK\x03\x04"
ODS_CONTENT = "content.xml"
"""The file within an ods workbook that holds the cells. An xlsx workbook has no file of this name."""

# Excel's "Strict Open XML" format differs from ordinary xlsx in its XML namespaces. openpyxl knows only the latter's.
_STRICT_NAMESPACES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/": b"http://schemas.openxmlformats.org/officeDocument/2006/",
    b' conformance="strict"': b"",
}


def readable_archive(path: Path, data: bytes) -> zipfile.ZipFile:
    """Return a copy in memory of a workbook's archive, with pictures emptied and Strict Open XML made ordinary xlsx.

    The time to read a workbook grows with the size of its XML, so that is checked before any of it is parsed.

    Args:
        path: The workbook's path, for error messages.
        data: The bytes of the workbook's file.
    """
    copy, elements = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as unpacked:
        parts = archive.infolist()
        if len(parts) > limits.WORKBOOK_PARTS:
            raise InputError(f"{path}: more than the limit of {limits.WORKBOOK_PARTS:,} pictures and other parts")
        for counted, limit, what in (
            (filter(_is_xml, parts), limits.WORKBOOK_BYTES, "without its pictures"),
            (parts, limits.WORKBOOK_BYTES_WITH_PICTURES, "with its pictures"),
        ):
            if sum(part.file_size for part in counted) > limit:
                raise InputError(f"{path}: unpacks to more than the limit of {limit:,} bytes, {what}")
        for part in parts:
            xml = read_part(archive, part) if _is_xml(part) else b""
            elements += xml.count(b"<") - xml.count(b"</")
            if elements > limits.WORKBOOK_ELEMENTS:
                raise InputError(f"{path}: more than the limit of {limits.WORKBOOK_ELEMENTS:,} XML elements")
            for strict, ordinary in _STRICT_NAMESPACES.items():
                xml = xml.replace(strict, ordinary)
            unpacked.writestr(part.filename, xml)
    return zipfile.ZipFile(copy)


def read_part(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    """Return one file of an archive, without ever unpacking more bytes than the archive declares for it."""
    with archive.open(part) as file:
        return file.read(part.file_size)


def parse_part(archive: zipfile.ZipFile, name: str) -> Any:
    """Parse one XML file of an archive with lxml, and return its root element."""
    from lxml import etree

    return etree.fromstring(read_part(archive, archive.getinfo(name)), etree.XMLParser(resolve_entities=False))


def _is_xml(part: zipfile.ZipInfo) -> bool:
    return part.filename.lower().endswith((".xml", ".rels"))
