"""Ranks a finished case again, with new terms, options or bundle."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from phenosieve.case.files import parse_request
from phenosieve.case.options import Options
from phenosieve.case.patient import Case, Family
from phenosieve.case.request import CaseRequest
from phenosieve.case.resolve import resolve_case
from phenosieve.errors import InputError
from phenosieve.pipeline.changes import Changes, compare_results
from phenosieve.pipeline.folder import finished_results, staged_workspace
from phenosieve.pipeline.local import OnProgress, run_plan
from phenosieve.pipeline.plan import Plan, load_plan, save_plan
from phenosieve.pipeline.split import all_samples, is_unchanged, split
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import CHANGES_FILE, GATHERED_KEY
from phenosieve.results.model import Result
from phenosieve.store import Store

# No filter reads these, so the candidates stand when they change.
_RANKING_ONLY = {"model", "top", "seed_genes", "inheritance", "incomplete_penetrance"}
_PED_SEX = {"male": "1", "female": "2", "unknown": "0"}
_PED_STATUS = {False: "1", True: "2", None: "0"}


def amended(earlier: Plan, changes: Mapping[str, Any]) -> CaseRequest:
    """The earlier request with some fields replaced. New phenotypes replace all the old ones."""
    fields = earlier.request.model_dump()
    if any(changes.get(source) for source in ("hpo", "disease", "phenopacket")):
        fields |= {"hpo": [], "disease": [], "phenopacket": None}
        if earlier.request.phenopacket and not changes.get("phenopacket"):
            fields |= _stated_by_phenopacket(earlier.case)
    return parse_request({**fields, **changes})


def _stated_by_phenopacket(case: Case) -> dict[str, Any]:
    """All but the observed terms."""
    patient, years = case.patient, case.patient.onset_years
    return {
        "excluded": [term.id for term in patient.excluded],
        "sex": patient.sex,
        "onset": None if years is None else f"P{round(max(years, 0) * 365.25)}D",
        "proband": next(iter(case.family.samples), None),
        "ped": _as_ped(case.family) if len(case.family.people) > 1 else None,
    }


def _as_ped(family: Family) -> str:
    return "".join(
        f"family\t{p.name}\t{p.father or 0}\t{p.mother or 0}\t{_PED_SEX[p.sex]}\t{_PED_STATUS[p.affected]}\n"
        for p in family.people
    )


def replan(space: Workspace, earlier_results: Store, request: CaseRequest) -> Plan:
    """Stands in for the split stage. Where the earlier candidates still hold, the plan has no chunks."""
    earlier = load_plan(earlier_results)
    if plan := _reusing(space, earlier, request):
        space.work.write(GATHERED_KEY, earlier_results.read(GATHERED_KEY))
        save_plan(space.work, plan)
        return plan
    if request.vcf == earlier.request.vcf and not all(is_unchanged(space, vcf) for vcf in earlier.vcfs):
        raise InputError(
            "This change needs the case's VCF, which has been moved or changed since.", field="vcf"
        )
    return split(space, request)


def _reusing(space: Workspace, earlier: Plan, request: CaseRequest) -> Plan | None:
    bundle = space.open_bundle(earlier.bundle_assembly)
    inputs = {*Options.model_fields, "vcf", "frequency_table"} - _RANKING_ONLY
    same_inputs = request.model_dump(include=inputs) == earlier.request.model_dump(include=inputs)
    if not (earlier.vcfs and same_inputs and bundle.info.version == earlier.bundle_version):
        return None
    case = resolve_case(request, bundle, all_samples(earlier.vcfs))
    if case.family.samples != earlier.case.family.samples:
        return None
    if _sexes(case) != _sexes(earlier.case) and all(is_unchanged(space, vcf) for vcf in earlier.vcfs):
        return None  # sex decides what a copy number on X means, so the VCF is read again while it is there
    return earlier.model_copy(update={"request": request, "case": case, "chunks": []})


def _sexes(case: Case) -> dict[str, str]:
    return {person.name: person.sex for person in case.family.people}


def rerank_case(
    earlier: Path,
    changes: Mapping[str, Any],
    out: Path,
    bundle: Path | None = None,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
) -> tuple[Result, Changes]:
    """Without `bundle`, it uses the one that `rank` would."""
    earlier_results = finished_results(earlier)
    request = amended(load_plan(earlier_results), changes)
    with staged_workspace(out, bundle) as space:
        result = run_plan(space, replan(space, earlier_results, request), threads, on_progress)
        differences = compare_results(earlier_results, space.results)
        space.results.write(CHANGES_FILE, differences.model_dump_json(indent=1).encode())
    return result, differences
