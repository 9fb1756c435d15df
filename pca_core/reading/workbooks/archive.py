"""The parts of a zipped workbook, and the XML in them."""

import io
import posixpath
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal
from xml.etree.ElementTree import Element, iterparse

from python_calamine import CalamineError

from pca_core.errors import DataError, FormatError

TRUE = {"1", "true"}


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Turn any failure to parse a workbook's parts into a FormatError."""
    try:
        yield
    except ImportError, MemoryError, DataError, CalamineError:  # no fault, or one with a message
        raise
    except Exception as error:  # zipfile and xlrd fail in many ways, even by assertion
        raise FormatError(
            "The workbook is damaged where it describes its rows and columns. "
            "Open it in a spreadsheet program and save it again, or save the table as CSV."
        ) from error


def member(archive: zipfile.ZipFile, path: str) -> str:
    """Return a part's name in the archive. Writers disagree about capitals and slashes."""
    names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    return names[path.lstrip("/").lower()]


def part(archive: zipfile.ZipFile, path: str) -> bytes:
    """Read a part piece by piece, since `ZipFile.read` needs twice its size."""
    with archive.open(member(archive, path)) as source:
        shutil.copyfileobj(source, whole := io.BytesIO())
    return whole.getvalue()


def part_ending(archive: zipfile.ZipFile, ending: str) -> bytes:
    """Read the part whose name ends so, or nothing if there is none."""
    names = (name for name in archive.namelist() if name.lower().endswith(ending))
    return b"".join(map(archive.read, names))


def with_part(archive: zipfile.ZipFile, path: str, content: bytes | bytearray) -> io.BytesIO:
    """Return a copy of the archive in which one part has other content."""
    changed, file = member(archive, path), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in set(archive.namelist()):
            copy.writestr(name, content if name == changed else archive.read(name))
    file.seek(0)
    return file


def links(archive: zipfile.ZipFile, path: str) -> Iterator[tuple[dict[str, str], str]]:
    """Yield the attributes of each link from a part ("" is the archive), and where it leads."""
    folder, name = posixpath.split(path)
    for _, link in walk(part(archive, f"{folder}/_rels/{name}.rels"), "end"):
        if target := link.get("Target"):
            yield link.attrib, posixpath.normpath(posixpath.join("/", folder, target))


def walk(xml: bytes, *events: Literal["start", "end"]) -> Iterator[tuple[str, Element]]:
    if b"<!ENTITY" in xml:  # no spreadsheet program writes one
        raise ValueError("Entities could expand far beyond the size that was checked")
    return iterparse(io.BytesIO(xml), events)


def local_name(tag: str) -> str:
    """Return a tag without its namespace, which differs between ordinary and Strict xlsx."""
    return tag.rpartition("}")[2]


def positive_int(text: str | int) -> int:
    if (number := int(text)) < 1:
        raise ValueError(f"{number} is not a position or a count")
    return number
