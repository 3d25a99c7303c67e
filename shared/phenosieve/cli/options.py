"""The options that state a case, shared by every command that takes one."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import click

from phenosieve.case.options import Options
from phenosieve.genome import ASSEMBLIES

Command = TypeVar("Command", bound=Callable[..., Any])
FOLDER = click.Path(file_okay=False, path_type=Path)

_PATIENT = (
    click.option("--hpo", multiple=True, metavar="TERMS", help="HPO ids or labels, or a file of them."),
    click.option("--excluded", multiple=True, metavar="TERMS", help="Phenotypes that the patient lacks."),
    click.option("--disease", multiple=True, metavar="ID", help="Use an OMIM or ORPHA disease's phenotypes."),
    click.option("--phenopacket", metavar="FILE", help="A phenopacket or family, in JSON or YAML."),
    click.option("--case", metavar="FILE", help="A case file: any of these options, in JSON or YAML."),
    click.option("--id", metavar="NAME", help="A name for the case. Default: the file's."),
    click.option("--ped", metavar="FILE", help="The pedigree."),
    click.option("--proband", metavar="NAME", help="The patient's sample, in a VCF with several."),
    click.option("--sex", help="female, male or unknown."),
    click.option("--onset", metavar="AGE", help="An HPO onset term or a duration such as P2Y6M."),
    click.option("--frequency-table", metavar="FILE", help="The lab's own allele frequencies."),
)
_LISTS = {
    "genes": "GENES|FILE",
    "seed_genes": "GENES|FILE",
    "intervals": "RANGES|BED",
    "consequences": "TERMS",
    "genotypes": "SAMPLE=ref|het|hom|carrier|not-hom",
}
_LOCAL = (
    click.option(
        "--bundle", type=FOLDER, help="Reference data. Default: the installed bundle, else the starter."
    ),
    click.option("--threads", type=click.IntRange(min=1), help="Cores to use. Default: all."),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")


def case_options(command: Command) -> Command:
    for option in reversed([*_PATIENT, *map(_option_for, Options.model_fields)]):
        command = option(command)
    return command


def local_options(command: Command) -> Command:
    for option in reversed(_LOCAL):
        command = option(command)
    return command


def _option_for(name: str) -> Callable[[Command], Command]:
    """None of them has a default of its own, so that what was not given is told from what was."""
    field, flag = Options.model_fields[name], f"--{name.replace('_', '-')}"
    text = (field.description or "") + (f" Default: {field.default}." if field.default else "")
    if name in _LISTS:
        return click.option(flag, multiple=True, metavar=_LISTS[name], help=text)
    if field.annotation is bool:
        return click.option(flag, is_flag=True, default=None, help=text)
    if name == "assembly":
        return click.option(flag, metavar="|".join(ASSEMBLIES), help=text)
    is_choice = get_origin(field.annotation) is Literal
    return click.option(
        flag, metavar="|".join(get_args(field.annotation)) if is_choice else "NUMBER", help=text
    )
