"""What became of a gene's variants, or of the variant at a position."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.genome import CONTIGS, MT, contig_index
from phenosieve.inheritance.disease_modes import may_be_inherited_as
from phenosieve.pipeline.gather import Gathered, load_gathered
from phenosieve.pipeline.plan import Plan, load_plan
from phenosieve.pipeline.retrace import Traced, retrace
from phenosieve.pipeline.territory import Territory
from phenosieve.pipeline.why_answer import Answer, Fate, shortened
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import GENES_FILE, VARIANTS_FILE
from phenosieve.store import Store
from phenosieve.variants.reasons import REASONS, Reason
from phenosieve.variants.transcripts import gene_spans

_POSITION = re.compile(
    r"([\w.]+)[:\s-]\s*(?:g\.)?(\d[\d,]{0,12})(?:-(\d[\d,]{0,12})|[:\s-]*[A-Za-z<].*)?", re.ASCII
)
_LONGEST_RANGE = 3_000_000
_MOST_LISTED = 40
Row = dict[str, str]


@dataclass(frozen=True)
class _Question:
    name: str
    spans: list[tuple[int, int, int]]  # contig, first, last
    gene: int | None = None

    @property
    def territory(self) -> Territory:
        return Territory.of(*np.array(self.spans, dtype=np.int64).reshape(-1, 3).T)

    def concerns(self, row: Row) -> bool:
        """A row of `variants.tsv`."""
        if self.gene is not None:
            return row["gene"] == self.name
        contig, pos = contig_index(row["chrom"]), int(row["pos"])
        return any(contig == c and pos <= last and int(row["end"]) >= first for c, first, last in self.spans)


def why(space: Workspace, query: str, most_bytes: int | None = None, cores: int = 1) -> Answer:
    """VCFs of more than `most_bytes` in all are not read again."""
    plan = load_plan(space.results)
    bundle = space.open_bundle(plan.bundle_assembly)
    question = _question(bundle, query.strip())
    ranked = [row for row in _table(space.results, VARIANTS_FILE) if question.concerns(row)]
    obstacle = _obstacle(space, bundle, plan, most_bytes)
    if not plan.vcfs:
        fates = []
    elif obstacle:
        fates = [*map(_ranked_fate, ranked), *_remembered(load_gathered(space.results), question, ranked)]
    else:
        traced = list(retrace(space, plan, question.territory, question.gene, cores))
        fates = list(_settled(plan, question, traced, ranked))
        if question.spans and question.spans[0][0] == MT and load_gathered(space.results).refutes_rcrs:
            fates = [
                fate.model_copy(update={"reason": Reason.OTHER_MITOCHONDRION, "facts": []}) for fate in fates
            ]
    listed, unlisted = shortened(fates, _MOST_LISTED)
    genes = _table(space.results, GENES_FILE)
    own = next((row for row in genes if question.gene is not None and row["gene"] == question.name), None)
    return Answer(
        query=query,
        summary=_ranked_summary(own, len(genes))
        if own
        else _summary(bundle, plan, question, fates, bool(obstacle)),
        rank=int(own["rank"]) if own else None,
        fates=listed,
        unlisted=unlisted,
        notes=[f"Note: {obstacle}, so this is what the result remembers: candidates and coding alleles."]
        if obstacle
        else [],
    )


def _question(bundle: Bundle, query: str) -> _Question:
    genes = genes_of(bundle)
    hgnc = re.fullmatch(r"HGNC:(\d{1,9})", query.upper())
    if (gene := genes.by_hgnc.get(int(hgnc[1])) if hgnc else genes.find(query)) is not None:
        return _Question(genes.symbol[gene], gene_spans(bundle, gene), gene)
    place = _POSITION.fullmatch(re.sub(r"(?i)^m\.", "MT:", query))
    if place and (contig := contig_index(place[1])) is not None:
        first, last = (int(number.replace(",", "")) for number in (place[2], place[3] or place[2]))
        if not 0 <= last - first <= _LONGEST_RANGE or last >> 31:
            raise InputError(
                f"{query} is not a position, or a range of up to {_LONGEST_RANGE:,} bases.", field="query"
            )
        return _Question(query, [(contig, first, last)])
    if place and ":" in query:
        raise InputError(
            f"{place[1]} is not one of the chromosomes 1 to 22, X, Y and MT. Variants on other contigs are "
            f"removed, and counted as {Reason.UNKNOWN_CONTIG}.",
            field="query",
        )
    near = get_close_matches(query[:40].upper(), genes.symbol.tolist(), 3, 0.75)
    hint = f" Did you mean {' or '.join(near)}?" if near else ""
    raise InputError(f"{query[:80]!r} is neither a gene symbol nor CHROM:POS.{hint}", field="query")


def _table(results: Store, name: str) -> list[Row]:
    header, *lines = results.read(name).decode().splitlines()
    columns = header.split("\t")
    return [dict(zip(columns, line.split("\t"), strict=False)) for line in lines]


def _obstacle(space: Workspace, bundle: Bundle, plan: Plan, most_bytes: int | None) -> str | None:
    """What stands in the way of filtering the records again as the run did."""
    if most_bytes is not None and sum(file.size for file in plan.vcfs) > most_bytes:
        return "the VCF is too large to read again here"
    for file in plan.vcfs:
        if not file.is_in(space.inputs):
            return f"{file.name} has been moved or changed"
    if plan.request.frequency_table and not space.inputs.exists(plan.request.frequency_table):
        return "the frequency table has been moved"
    return (
        "the run's bundle has been moved or changed"
        if plan.vcfs and bundle.info.version != plan.bundle_version
        else None
    )


def _site(fate: Fate) -> tuple[str, int, str, str]:
    return fate.chrom, fate.pos, fate.ref, fate.alt


def _ranked_fate(row: Row) -> Fate:
    facts = [
        row["consequence"],
        row["zygosity"],
        f"frequency {row['frequency'] or 'not listed'}",
        row["flags"],
    ]
    return Fate(
        chrom=row["chrom"],
        pos=int(row["pos"]),
        ref=row["ref"],
        alt=row["alt"],
        gene=row["gene"],
        rank=int(row["rank"]),
        contributing=row["contributing"] == "true",
        facts=list(filter(None, facts)),
    )


def _settled(plan: Plan, question: _Question, traced: list[Traced], ranked: list[Row]) -> Iterator[Fate]:
    """Adds what the later stages did to the alleles that the annotate stage kept."""
    kept = [one for one in traced if one.fate.reason is None]
    facts = {_site(one.fate): one.fate.facts for one in kept}
    for row in ranked:
        fate = _ranked_fate(row)
        flags = [row["flags"]] if row["flags"] else []
        yield (
            fate.model_copy(update={"facts": [*facts[_site(fate)], *flags]}) if _site(fate) in facts else fate
        )
    ranked_sites = {_site(_ranked_fate(row)) for row in ranked}
    ranked_alleles = {one.normalised for one in kept if _site(one.fate) in ranked_sites}
    yield from (one.fate for one in traced if one.fate.reason)
    for one in (one for one in kept if _site(one.fate) not in ranked_sites):
        if one.normalised in ranked_alleles:
            reason = Reason.DUPLICATE
        elif question.gene is None or question.name in one.genes:
            reason = Reason.INHERITANCE
        else:  # a candidate for an overlapping gene only
            reason = (
                Reason.OUTSIDE_PANEL
                if plan.case.panel and question.gene not in plan.case.panel
                else Reason.CONSEQUENCE
            )
        rule = [_inheritance_rule(plan)] if reason == Reason.INHERITANCE else []
        yield one.fate.model_copy(update={"reason": reason, "facts": [*one.fate.facts, *rule]})


def _inheritance_rule(plan: Plan) -> str:
    options = plan.case.options
    return (
        f"inheritance searched: {options.inheritance}, with ceilings of {options.max_frequency_dominant:g} "
        f"(dominant) and {options.max_frequency_recessive:g} (recessive)"
    )


def _remembered(gathered: Gathered, question: _Question, ranked: list[Row]) -> Iterator[Fate]:
    candidates, removals, asked = gathered.candidates, gathered.removals, question.territory
    seen = {_site(_ranked_fate(row)) for row in ranked}
    near = asked.touches(
        candidates.alleles.contig,
        candidates.sites.pos,
        np.maximum(candidates.sites.pos, candidates.alleles.end),
    )
    sites = candidates.sites[near & ((candidates.effects.gene == question.gene) | (question.gene is None))]
    for chrom, pos, ref, alt in (
        set(zip(sites.chrom, sites.pos.tolist(), sites.ref, sites.alt, strict=True)) - seen
    ):
        yield Fate(chrom=chrom, pos=pos, ref=ref, alt=alt, reason=Reason.INHERITANCE)
    removed = removals[asked.touches(removals.contig, removals.pos, removals.pos)]
    for contig, pos, code in zip(
        removed.contig.tolist(), removed.pos.tolist(), removed.reason.tolist(), strict=True
    ):
        yield Fate(chrom=CONTIGS[contig], pos=pos, reason=REASONS[code])


def _ranked_summary(row: Row, genes: int) -> str:
    facts = (f"score {row['score']}", row["inheritance"], f"{row['disease']} {row['disease_name']}".strip())
    return f"{row['gene']} is at rank {row['rank']} of {genes:,}: {', '.join(filter(None, facts))}."


def _summary(bundle: Bundle, plan: Plan, question: _Question, fates: list[Fate], from_memory: bool) -> str:
    name, case = question.name, plan.case
    count = len({_site(fate) for fate in fates})
    alleles = f"{count:,} allele{'s' * (count != 1)}"
    none = "the result remembers no variant" if from_memory else "the VCF has no variant"
    if question.gene is None:
        if not plan.vcfs:
            return f"{name}: this case has no VCF, so only genes were ranked."
        return f"{name}: {alleles}." if fates else f"{name}: {none} there."
    if case.panel and question.gene not in case.panel:
        return f"{name} is not ranked: it is not in the gene panel."
    if not plan.vcfs and not may_be_inherited_as(bundle, case.options.inheritance)[question.gene]:
        return f"{name} is not ranked: none of its diseases has {case.options.inheritance} inheritance."
    if not plan.vcfs:
        outside = ", or it lies outside the intervals" if case.intervals else ""
        mode = case.options.inheritance
        other_mode = f", or none of its diseases is {mode}" if mode != "any" else ""
        return f"{name} is not ranked: the model has no phenotype evidence for it{outside}{other_mode}."
    if not question.spans:
        return f"{name} is not ranked: the bundle has no transcript of it on {plan.assembly}."
    return f"{name} is not ranked: " + (f"of {alleles} in it, none is left." if fates else f"{none} in it.")
