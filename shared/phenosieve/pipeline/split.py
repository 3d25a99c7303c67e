"""The split stage: checks the inputs and plans the chunks."""

from collections.abc import Sequence

from phenosieve.case.request import CaseRequest
from phenosieve.case.resolve import resolve_case
from phenosieve.errors import InputError
from phenosieve.npy import pack
from phenosieve.pipeline.assembly import choose_bundle
from phenosieve.pipeline.chunking import chunk_count
from phenosieve.pipeline.plan import LAB_TABLE_KEY, ByteRange, Chunk, Plan, save_plan
from phenosieve.pipeline.workspace import Workspace
from phenosieve.vcf.assembly import signs_of_assembly
from phenosieve.vcf.file import VcfFile, open_vcf
from phenosieve.vcf.limits import MAX_FILES
from phenosieve.vcf.packing import file_error

_ONE_NAME = (
    "Each VCF of a case must hold the proband, under one name: rename a sample with `bcftools reheader -s`, "
    "or join relatives' VCFs with `bcftools merge`."
)


def split(space: Workspace, request: CaseRequest, chunks: int | None = None) -> Plan:
    """`chunks` forces their number."""
    plan = _with_vcfs(space, request, chunks) if request.vcf else _without_vcf(space, request)
    save_plan(space.work, plan)
    return plan


def all_samples(files: Sequence[VcfFile]) -> list[str]:
    return list(dict.fromkeys(name for file in files for name in file.samples))


def is_unchanged(space: Workspace, file: VcfFile) -> bool:
    return file.is_in(space.inputs)


def _without_vcf(space: Workspace, request: CaseRequest) -> Plan:
    bundle = space.open_bundle(request.assembly)
    is_assumed = request.intervals and not request.assembly
    return Plan(
        request=request,
        case=resolve_case(request, bundle, None),
        assembly=None,
        bundle_version=bundle.info.version,
        bundle_root=str(bundle.root),
        warnings=[f"The ranges were read as {bundle.info.assembly}'s; --assembly changes that."]
        if is_assumed
        else [],
    )


def _with_vcfs(space: Workspace, request: CaseRequest, chunks: int | None) -> Plan:
    keys = list(dict.fromkeys(request.vcf))
    if len(keys) > MAX_FILES:
        raise InputError(f"A case may have {MAX_FILES} VCFs: join them with `bcftools concat`.", field="vcf")
    files = [open_vcf(space.inputs, key) for key in keys]
    for file in files:
        if not file.samples:
            raise file_error(file.key, "has no genotypes: it lists sites only, and no samples.")
    if not set.intersection(*(set(file.samples) for file in files)):
        listed = "; ".join(f"{file.name} has {file.sample_list}" for file in files)
        raise InputError(f"No sample is in every VCF: {listed}. {_ONE_NAME}", field="vcf")
    signs = [(file, signs_of_assembly(space.inputs, file)) for file in files]
    bundle, warnings = choose_bundle(space, request.assembly, signs)
    case = resolve_case(request, bundle, all_samples(files))
    for file in files:
        _check_proband(file, case.family.samples[0])
        if file.ends_unmarked:
            warnings.append(f"{file.name} does not end with a newline: check that it is complete.")
    if request.frequency_table:
        from phenosieve.vcf.lab_table import read_lab_table

        space.work.write(LAB_TABLE_KEY, pack(read_lab_table(space.inputs, request.frequency_table, bundle)))
    return Plan(
        request=request,
        case=case,
        assembly=bundle.info.assembly,
        bundle_version=bundle.info.version,
        bundle_root=str(bundle.root),
        vcfs=files,
        chunks=_chunks(files, request.regions, space.cores, chunks),
        warnings=warnings,
    )


def _check_proband(file: VcfFile, proband: str) -> None:
    if proband not in file.samples:
        raise file_error(
            file.key, f"lacks the proband, {proband}; its samples are {file.sample_list}. {_ONE_NAME}"
        )


def _chunks(files: Sequence[VcfFile], regions: str, cores: int | None, forced: int | None) -> list[Chunk]:
    """Chunk `n` takes range `n` of each file that has so many."""
    counts = [forced or chunk_count(file.size, regions, file.packing, cores) for file in files]
    ranges = [file.ranges(count) for file, count in zip(files, counts, strict=True)]
    return [
        Chunk(
            ranges=[
                ByteRange(source=source, start=of_file[number][0], stop=of_file[number][1])
                for source, of_file in enumerate(ranges)
                if number < len(of_file)
            ]
        )
        for number in range(max(counts))
    ]
