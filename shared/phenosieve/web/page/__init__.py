"""The page's files, which are served as they are written."""

from pathlib import Path
from typing import get_args

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from phenosieve import __version__
from phenosieve.case.options import Inheritance, ModelName, Options
from phenosieve.example import EXAMPLE_TERMS, EXAMPLE_VCF
from phenosieve.genome import ASSEMBLIES
from phenosieve.results.report.render import ASSETS
from phenosieve.web.exchange import Reply

_HERE = Path(__file__).parent
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".gz": "application/gzip",
}


def page_files(place: str) -> dict[str, Reply]:
    files = [
        ASSETS / "base.css",
        EXAMPLE_VCF,
        *(path for path in _HERE.iterdir() if path.suffix in _CONTENT_TYPES),
    ]
    served = {
        f"/page/{path.name}": Reply.of(_CONTENT_TYPES[path.suffix], path.read_bytes()) for path in files
    }
    return {"/": Reply.of("text/html; charset=utf-8", _index(place)), **served}


def _index(place: str) -> bytes:
    """The form takes its choices, defaults and hints from the options themselves."""
    environment = Environment(loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined)
    page = environment.get_template("index.html").render(
        place=place,
        version=__version__,
        fields=Options.model_fields,
        models=get_args(ModelName),
        modes=get_args(Inheritance),
        assemblies=ASSEMBLIES,
        example_vcf=EXAMPLE_VCF.name,
        example_terms=EXAMPLE_TERMS,
    )
    return page.encode()
