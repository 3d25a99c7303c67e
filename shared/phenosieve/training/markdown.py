"""Writes measured figures into a Markdown page, between `<!-- name -->` and `<!-- /name -->`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from phenosieve.errors import InputError


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def around_section(page: Path, name: str) -> tuple[str, str]:
    """The page up to the section, and from its end on. Call it before long work, to fail early."""
    opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, _, rest = page.read_text("utf-8").partition(opening)
    _, found, after = rest.partition(closing)
    if not found:
        raise InputError(f"{page} has no lines {opening} and {closing} to write between.")
    return before + opening, closing + after


def write_section(page: Path, name: str, text: str) -> None:
    before, after = around_section(page, name)
    page.write_text(f"{before}\n{text.strip()}\n{after}", "utf-8")
