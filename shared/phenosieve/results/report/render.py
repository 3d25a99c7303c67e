"""Fills the templates, which escape every value."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, Template

from phenosieve import __version__
from phenosieve.results.model import Result
from phenosieve.results.report import drawing, links, summary, wording

_HERE = Path(__file__).parent
ASSETS = _HERE / "assets"


def render_report(result: Result) -> bytes:
    style = _asset("base.css") + _asset("report.css")
    script = _asset("report.js")
    return (
        report_template()
        .render(result=result, style=style, script=script, policy=_policy(style, script))
        .encode()
    )


@cache
def report_template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        # Compiling the templates takes several times as long as filling them.
        bytecode_cache=FileSystemBytecodeCache(pattern=f"phenosieve-{__version__}-%s.cache"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    environment.globals.update(drawing=drawing, links=links, summary=summary, wording=wording)
    return {name: environment.get_template(name) for name in environment.list_templates()}["report.html"]


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _policy(style: str, script: str) -> str:
    """The browser runs this style and this script, and fetches nothing."""
    return (
        f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
