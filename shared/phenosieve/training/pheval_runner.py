"""The PhEval runner: `pheval run --runner phenosieverunner`."""

import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import polars as pl
from pheval.runners.runner import PhEvalRunner
from pheval.utils.logger import get_logger

from phenosieve.case.files import parse_request
from phenosieve.errors import InputError
from phenosieve.pipeline.local import run_case
from phenosieve.results.files import GENES_FILE, RESULT_FILE, VARIANTS_FILE


@dataclass
class PhenosieveRunner(PhEvalRunner):  # type: ignore[misc]
    """`tool_specific_configuration_options` takes `bundle`, `phenotype_only` and a case file's options."""

    def prepare(self) -> None:
        """Fails on a mistyped option before any case is run."""
        parse_request(self._options())

    def run(self) -> None:
        bundle = self._settings().get("bundle")
        for path in self._phenopackets():
            (self.raw_results_dir / path.stem / RESULT_FILE).unlink(missing_ok=True)
            try:
                packet = json.loads(path.read_bytes())
                request = parse_request(
                    {**self._options(), "id": path.stem, "phenopacket": packet, "vcf": self._vcfs(packet)}
                )
                run_case(request, self.raw_results_dir / path.stem, bundle and Path(self.input_dir, bundle))
            except InputError as error:
                get_logger().warning(f"{path.name} counts as a miss: {error}")

    def post_process(self) -> None:
        # Slow to import, and PhEval loads every installed runner.
        from pheval.post_processing import post_processing as post

        config = self.input_dir_config
        writers = [
            (config.gene_analysis, _genes, post.generate_gene_result),
            (config.variant_analysis, _variants, post.generate_variant_result),
            (config.disease_analysis, _diseases, post.generate_disease_result),
        ]
        for path in self._phenopackets():
            for wanted, read, write in writers:
                if wanted and (self.raw_results_dir / path.stem / RESULT_FILE).is_file():
                    ranked = read(self.raw_results_dir / path.stem)
                    write(
                        results=ranked,
                        sort_order=post.SortOrder.DESCENDING,
                        output_dir=Path(self.output_dir),
                        result_path=path,
                        phenopacket_dir=path.parent,
                    )

    def _settings(self) -> dict[str, Any]:
        return dict(self.input_dir_config.tool_specific_configuration_options or {})

    def _options(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self._settings().items()
            if name not in ("bundle", "phenotype_only")
        }

    def _phenopackets(self) -> list[Path]:
        return sorted(Path(self.testdata_dir, "phenopackets").glob("*.json"))

    def _vcfs(self, packet: dict[str, Any]) -> list[str]:
        """A corpus keeps them in `vcf/`, under the names that its phenopackets give."""
        if self._settings().get("phenotype_only"):
            return []
        names = (PurePosixPath(file.get("uri", "")).name for file in packet.get("files", []))
        return [
            str(Path(self.testdata_dir, "vcf", name)) for name in names if name.endswith((".vcf", ".vcf.gz"))
        ]


def _table(path: Path) -> Any:
    """Scored by rank: PhEval gives tied scores their worst rank, and the tables break every tie."""
    table = pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None)
    return table.with_columns(score=1 / pl.col("rank").cast(pl.Float64))


def _genes(folder: Path) -> Any:
    return _table(folder / GENES_FILE).select("score", gene_symbol="gene", gene_identifier=pl.lit(""))


def _diseases(folder: Path) -> Any:
    named = (
        _table(folder / GENES_FILE).drop_nulls("disease").unique("disease", keep="first", maintain_order=True)
    )
    return named.select("score", disease_identifier="disease")


def _variants(folder: Path) -> Any:
    """The two alleles of a pair share a `grouping_id`, and so one rank."""
    contributing = _table(folder / VARIANTS_FILE).filter(pl.col("contributing") == "true")
    return contributing.unique(["chrom", "pos", "ref", "alt"], keep="first", maintain_order=True).select(
        pl.col("chrom").str.strip_prefix("chr"),
        pl.col("pos").cast(pl.Int64).alias("start"),
        pl.col("end").cast(pl.Int64),
        "ref",
        "alt",
        "score",
        grouping_id="gene",
    )
