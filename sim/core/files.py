"""Paths, and reading files within a limit."""

import codecs
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from sim.core.errors import InputError
from sim.core.text import quote

FilePath: TypeAlias = str | os.PathLike[str]

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_JAPANESE = "[\u3005-\u30ff\u4e00-\u9fff]"
# Excel's CSV on Japanese and on Russian Windows, each with what a word in its script looks like.
_SCRIPTS = {"cp932": rf"{_JAPANESE}{{2,}}|\b{_JAPANESE}\b", "cp1251": r"\b[\u0400-\u04ff]{3,}\b"}
_WINDOWS = {"cp932": "Shift JIS", "cp1251": "Windows-1251", "cp1252": "Windows-1252"}


def as_path(path: object, name: str) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise InputError(f"{name}: expected a path, not {quote(path)}")
    return Path(os.path.expanduser(path))


def read_bytes(path: Path, limit: int, kind: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"can't read the {kind} {path}: {cause_of(error, path)}") from None
    if len(data) > limit:
        raise InputError(f"{path}: past the limit of {limit // 10**6} MB for a {kind}")
    return data


def decode(data: bytes) -> tuple[str, str | None]:
    """A file's text, and a notice if its encoding had to be assumed."""
    return _decoded(data)[:2]


def encode_like(data: bytes, text: str) -> bytes:
    """Text in the encoding that this file has, with its BOM."""
    *_, bom, encoding = _decoded(data)
    try:
        return bom + text.encode(encoding)
    except UnicodeEncodeError as error:
        name, letter = _WINDOWS.get(encoding, encoding), quote(text[error.start])
        raise InputError(f"its encoding, {name}, has no {letter}; save it as UTF-8") from None


def _decoded(data: bytes) -> tuple[str, str | None, bytes, str]:
    """Encoding detectors garble short tables, so the order is fixed: a BOM, UTF-8, Windows' own."""
    bom, encoding = next((each for each in _BOMS if data.startswith(each[0])), (b"", None))
    assumed = None
    if encoding is None and b"\0" in data:
        even, odd = data[0::2].count(0), data[1::2].count(0)
        if max(even, odd) < len(data) / 8 or min(even, odd) > len(data) / 16:
            raise InputError("this is not a text file")
        encoding, assumed = "utf-16-le" if odd > even else "utf-16-be", "read as UTF-16"
    try:
        return data[len(bom) :].decode(encoding or "utf-8"), assumed, bom, encoding or "utf-8"
    except UnicodeDecodeError:
        if encoding:
            raise InputError(f"its text is damaged: it starts as {encoding}, then isn't") from None
    encoding = next((each for each in _SCRIPTS if _is_in_script(data, each)), "cp1252")
    assumed = f"not UTF-8, so read as {_WINDOWS[encoding]}; if names look wrong, save it as UTF-8"
    try:
        return data.decode(encoding), assumed, bom, encoding
    except UnicodeDecodeError:
        raise InputError("its encoding is unknown; save it as UTF-8") from None


def _is_in_script(data: bytes, encoding: str) -> bool:
    """Misread Western text has odd letters inside Latin words, not whole words of them."""
    with suppress(UnicodeDecodeError):
        text = data.decode(encoding)
        fitting = "".join(re.findall(_SCRIPTS[encoding], text))
        letters = sum(letter.isalpha() and not letter.isascii() for letter in text)
        return len(set(fitting)) > 2 and 2 * len(fitting) > letters
    return False


def cause_of(error: Exception, path: Path | None = None) -> str:
    cause = (getattr(error, "strerror", None) or str(error)).lower()
    # Windows reports a file that another program holds just as it does a forbidden one.
    denied = isinstance(error, PermissionError) and path is not None and os.path.isfile(path)
    if denied and sys.platform == "win32":
        cause += "; if it is open in Excel or another program, close it and try again"
    return cause
