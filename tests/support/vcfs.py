"""Small VCFs, and the stages that read them."""

import gzip
import struct
import tempfile
import zlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cyvcf2

from phenosieve.bundle.locate import find_bundle
from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.annotate import annotate
from phenosieve.pipeline.gather import Gathered, gather
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.split import split
from phenosieve.pipeline.workspace import Workspace
from phenosieve.store import FolderStore
from phenosieve.vcf.packing import BGZF_END

MILLER_TERMS = ["HP:0000347", "HP:0000272", "HP:0000175", "HP:0000625", "HP:0000378", "HP:0003022"]
# Two missense alleles of DHODH, on GRCh37.
FIRST, SECOND = ("16", 72050942, "G", "A"), ("16", 72055110, "G", "C")
PACKINGS = ("plain", "gzip", "bgzf", "bcf", "raw-bcf")


def record(site=FIRST, calls="0/1", keys="GT", info=".", qual=".", filters="."):
    chrom, pos, ref, alt = site
    return "\t".join((chrom, str(pos), ".", ref, alt, qual, filters, info, keys, *calls.split(" ")))


def vcf_text(records, samples=("child",), meta=()):
    columns = "\t".join(("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT", *samples))
    return "\n".join(("##fileformat=VCFv4.2", *meta, columns, *records, ""))


def bgzf(data, block_bytes=60_000):
    def block(text):
        packed = zlib.compress(text, 1, wbits=-15)
        sizes = struct.pack("<H", len(packed) + 25), struct.pack("<II", zlib.crc32(text), len(text))
        return BGZF_END[:16] + sizes[0] + packed + sizes[1]

    return b"".join(block(data[at : at + block_bytes]) for at in range(0, len(data), block_bytes)) + BGZF_END


def packed(text, packing, block_bytes=60_000):
    """For BCF, the header must declare all that the records use."""
    data = text.encode() if isinstance(text, str) else text
    if packing.endswith("bcf"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in.vcf").write_bytes(data)
            reader = cyvcf2.VCF(f"{folder}/in.vcf")
            writer = cyvcf2.Writer(f"{folder}/out.bcf", reader, mode="wb")
            writer.write_header()
            for variant in reader:
                writer.write_record(variant)
            writer.close()
            data = gzip.decompress(Path(folder, "out.bcf").read_bytes())
    if packing == "gzip":
        return gzip.compress(data, 1)
    return bgzf(data, block_bytes) if packing in ("bgzf", "bcf") else data


@dataclass(frozen=True)
class Reading:
    plan: Plan
    gathered: Gathered

    @property
    def candidates(self):
        return self.gathered.candidates

    @property
    def sites(self):
        sites = self.candidates.sites
        return list(dict.fromkeys(zip(sites.chrom, sites.pos.tolist(), sites.ref, sites.alt, strict=True)))

    @property
    def removed(self):
        return {reason.value: count for reason, count in self.gathered.counts.removed.items()}

    def call(self, field, sample=0):
        return getattr(self.candidates.calls, field)[:, sample].tolist()


def workspace(folder, bundle=None):
    stores = (FolderStore(Path(folder, name)) for name in ("in", "work", "out"))
    return Workspace(*stores, partial(find_bundle, bundle and bundle.root))


def read(*files, chunks=None, bundle=None, table=None, hpo=MILLER_TERMS, **options):
    """Each file is a path, bytes, VCF text or a list of records. Checks that the counts add up."""
    with tempfile.TemporaryDirectory() as folder:
        space, keys = workspace(folder, bundle), []
        for number, file in enumerate(files):
            keys.append(str(file) if isinstance(file, Path) else f"{number}.vcf")
            if not isinstance(file, Path):
                space.inputs.write(
                    keys[-1], packed(vcf_text(file) if isinstance(file, list) else file, "plain")
                )
        if table is not None:
            space.inputs.write("lab.tsv", packed(table, "plain"))
            options["frequency_table"] = "lab.tsv"
        plan = split(space, CaseRequest(vcf=keys, hpo=hpo, **options), chunks)
        for chunk in range(len(plan.chunks)):
            annotate(space, plan, chunk)
        gathered = gather(space, plan)
    counts = gathered.counts
    assert counts.alleles_read == counts.candidates + sum(counts.removed.values())
    return Reading(plan, gathered)


read37, read38 = partial(read, assembly="GRCh37"), partial(read, assembly="GRCh38")
