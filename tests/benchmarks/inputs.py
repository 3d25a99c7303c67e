"""The benchmarks' inputs and commands. Each input is made when first asked for, and kept."""

import shutil
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from phenosieve.bundle.reader import Bundle
from tests.benchmarks.generate import Genome
from tests.benchmarks.measure import ROOT, timed

DATA = ROOT.parent / "shared" / "data"
EXOME = DATA / "exomes" / "HG002.GRCh38.deepvariant.vcf.gz"
PHENOSIEVE = Path(sys.executable).with_name("phenosieve")
TERMS = "HP:0000347,HP:0000272,HP:0000175,HP:0000625,HP:0000378,HP:0003022"
LIBRARIES = "import numpy, onnxruntime, cyvcf2, pydantic"
TRIO = ("child", "father", "mother")
MANIFEST = ROOT / "infra" / "manifests" / "shared-data.toml"
BUILD = [PHENOSIEVE, "bundle", "build", MANIFEST, "--assembly", "GRCh38", "--set", "hpo=2025-01-16"]


@dataclass(frozen=True)
class Inputs:
    cache: Path
    named_bundle: Path | None
    records: int

    @cached_property
    def bundle(self):
        if self.named_bundle:
            return self.named_bundle

        def make(path):
            timed([*BUILD, "--out", path.with_suffix(".untrained")])
            timed([PHENOSIEVE, "train", "--bundle", path.with_suffix(".untrained"), "--out", path])

        return self._kept("bundle", make)

    @cached_property
    def opened(self):
        return Bundle.open(self.bundle)

    def genome(self, name="genome", records=None, even=False, **shape):
        genome = Genome(self.opened, records or self.records, None if even else EXOME)
        return self._kept(f"{genome.records}.{name}.vcf.gz", lambda path: genome.write(path, **shape))

    def bcf(self):
        def convert(path):
            timed(
                ["bcftools", "view", "-Ob", "--threads", "2", "-o", path.with_suffix(".part"), self.genome()]
            )
            path.with_suffix(".part").rename(path)

        return self._kept(f"{self.records}.genome.bcf", convert)

    def trio_ped(self):
        text = "f child father mother 2 2\nf father 0 0 1 1\nf mother 0 0 2 1\n"
        return self._kept("trio.ped", lambda path: path.write_text(text))

    def frequencies(self, rows):
        genome = Genome(self.opened, self.records, EXOME)
        return self._kept(
            f"{self.records}.{rows}.frequencies.vcf.gz", lambda path: genome.write_frequencies(path, rows)
        )

    def table_bundle(self, rows):
        """The bundle with a generated frequency table in place of its own."""
        path = self.cache / f"{self.records}.{rows}.{self.opened.info.version}.bundle"
        manifest = self.cache / f"{rows}.toml"
        manifest.write_text(
            f'name = "benchmark"\n[[source]]\nkind = "frequency"\npath = "{self.frequencies(rows)}"\n'
            'release = "generated"\nlicence = "none"\n'
        )
        options = ["--assembly", "GRCh38", "--base", self.bundle, "--only", "frequency", "--out", path]
        return path, [PHENOSIEVE, "bundle", "build", manifest, *options]

    def with_table(self, rows):
        path, build = self.table_bundle(rows)
        return self._kept(path.name, lambda _: timed(build))

    def rank(self, vcf, *options, bundle=None):
        return [
            PHENOSIEVE,
            "rank",
            vcf,
            "--hpo",
            TERMS,
            "--bundle",
            bundle or self.bundle,
            "--out",
            self.cache / "out",
            *options,
        ]

    def batch(self, cases):
        """Each case has a file of its own, and no earlier result."""
        files = [
            self._kept(f"exome-{case}.vcf.gz", lambda path: shutil.copy(EXOME, path)) for case in range(cases)
        ]
        sheet, out = self.cache / "sheet.tsv", self.cache / "batch"
        sheet.write_text(
            "id\tvcf\thpo\n" + "".join(f"c{n}\t{file.name}\t{TERMS}\n" for n, file in enumerate(files))
        )
        shutil.rmtree(out, ignore_errors=True)
        return [PHENOSIEVE, "batch", sheet, "--bundle", self.bundle, "--out", out]

    def _kept(self, name, make):
        path = self.cache / name
        if not path.exists():
            print(f"making {name}", file=sys.stderr)
            make(path)
        return path
