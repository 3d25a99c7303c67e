"""Time against `bcftools csq -l`: python -m tests.oracles.csq_speed BUNDLE_WITH_CHR19_DNA

Both are whole processes that read one VCF and write every consequence as text, on the same transcripts.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.variants.transcripts import transcripts_of
from tests.oracles.chr19 import CHR19, csq_command, random_alleles, write_vcf


def commands(bundle_path, folder, count=1_000_000, seed=2):
    """Write the inputs into `folder`. Both commands print their output; run them from the repository."""
    bundle, vcf = Bundle.open(Path(bundle_path)), folder / "chr19.vcf"
    models = transcripts_of(bundle)
    write_vcf(vcf, random_alleles(bundle, count, seed)[0])
    ours = [sys.executable, "-m", "tests.oracles.print_effects", str(bundle_path), str(vcf)]
    return ours, [*csq_command(models, np.flatnonzero(models.contig == CHR19), folder), str(vcf)]


def seconds(command):
    """Wall and processor time."""
    wall, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        command,
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=Path(__file__).parents[2],
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(bundle_path):
    with tempfile.TemporaryDirectory() as folder:
        pair = commands(Path(bundle_path).resolve(), Path(folder))
        ours, theirs = np.median([[seconds(command) for command in pair] for _ in range(3)], axis=0)
    for label, one, other in zip(("wall", "processor"), ours, theirs, strict=True):
        print(f"{label}: phenosieve {one:.2f} s, bcftools {other:.2f} s, ratio {one / other:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
