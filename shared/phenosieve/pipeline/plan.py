"""What the split stage hands to all the others."""

import json

from phenosieve.case.patient import Case
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.genome import Assembly
from phenosieve.schema import Record
from phenosieve.store import Store
from phenosieve.vcf.file import VcfFile

PLAN_KEY = "analysis/plan.json"
LAB_TABLE_KEY = "lab-frequencies.npy"
_FORMAT_VERSION = 1


class ByteRange(Record):
    source: int  # which of the plan's VCFs
    start: int
    stop: int


class Chunk(Record):
    ranges: list[ByteRange]


class Plan(Record):
    format_version: int = _FORMAT_VERSION
    request: CaseRequest
    case: Case
    assembly: Assembly | None  # None without a VCF
    bundle_version: str
    bundle_root: str
    vcfs: list[VcfFile] = []
    chunks: list[Chunk] = []
    warnings: list[str] = []

    @property
    def bundle_assembly(self) -> Assembly | None:
        """Without a VCF the case may still name one, and every stage must open the same bundle."""
        return self.assembly or self.request.assembly


def save_plan(store: Store, plan: Plan) -> None:
    store.write(PLAN_KEY, plan.model_dump_json().encode())


def load_plan(store: Store) -> Plan:
    try:
        fields = json.loads(store.read(PLAN_KEY))
        if fields["format_version"] != _FORMAT_VERSION:
            raise InputError("This result is from another version of phenosieve: rank the case again.")
        return Plan.model_validate(fields)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"The result's {PLAN_KEY} is damaged: rank the case again.") from error
