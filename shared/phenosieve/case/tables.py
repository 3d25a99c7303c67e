"""Text and tables as people save them."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from phenosieve.case.limits import MAX_FILE_BYTES, check_size
from phenosieve.errors import InputError

SEPARATORS = "\t,;|"


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_text(data: bytes, name: str) -> str:
    check_size(data, MAX_FILE_BYTES, f"bytes in {name}")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text: save it as plain, uncompressed UTF-8.") from error
    if "\0" in text:
        raise InputError(f"{name} is not a text file.")
    return text


def read_rows(text: str, separator: str, name: str) -> Iterator[Row]:
    """The rows that are not empty, each cell trimmed. A space as separator stands for any white space."""
    spaced = re.sub(r"[^\S\r\n]", " ", text) if separator == " " else text
    lines = io.StringIO(spaced, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            trimmed = [cell.strip() for cell in cells if cell or separator != " "]
            if any(trimmed):
                yield Row(reader.line_num, trimmed)
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}.") from error


def is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("#", "```"))


def stated_lines(text: str) -> list[str]:
    """Trimmed, without empty lines and `#` comments."""
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]


def split_list(entries: list[str]) -> list[str]:
    """Words that may be separated by white space, commas, semicolons or bars, and may be quoted."""
    return re.findall(r"""[^\s,;|"']+""", " ".join(entries))
