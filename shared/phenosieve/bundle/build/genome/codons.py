"""Works out the codons of each coding sequence from the best source: genome, transcript, or protein."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from phenosieve.bundle.build.genome.models import Model, Span, unversioned
from phenosieve.columns import offsets_of, spans
from phenosieve.genome import MT
from phenosieve.variants.codons import (
    BASES_OF_LETTER,
    COMPLEMENT,
    MITOCHONDRIAL,
    RESIDUES,
    SELENOCYSTEINE,
    STOP,
    TRANSLATION,
    UNKNOWN,
    Bases,
    codon_number,
    codons_from,
    first_codon,
)
from phenosieve.variants.sequence import Codons, Dna
from phenosieve.variants.transcripts import on_axis

Key = tuple[int, int, tuple[Span, ...]]

_STATE_OF_LETTER = bytes(64 + RESIDUES.index(chr(c)) if chr(c) in RESIDUES else UNKNOWN for c in range(256))
_METHIONINE = 64 + RESIDUES.index("M")
_IN_MITOCHONDRION = bytes(state | MITOCHONDRIAL for state in range(256))
_TGA = codon_number("TGA")


def _key(model: Model) -> Key:
    return model.contig, model.strand, model.coding_exons


class CodonBook:
    """Codon states for each distinct coding sequence. Give it the sources from worst to best."""

    def __init__(self) -> None:
        self._states: dict[Key, bytearray] = {}

    def add_proteins(
        self, models: Sequence[Model], proteins: Iterable[bytes], own: Mapping[str, bytes]
    ) -> None:
        """For one gene: `proteins` are unnamed isoforms of it, and `own` goes by RefSeq accession."""
        distinct = list({_key(model): model for model in reversed(models) if _is_whole(model)}.values())
        for protein in proteins:
            fitting = [model for model in distinct if model.codon_count == len(protein) + 1]
            while fitting:  # once for each copy of the gene, as on X and Y
                rivals = [model for model in fitting if model.overlaps(fitting[-1])]
                fitting = [model for model in fitting if not model.overlaps(fitting[-1])]
                self._spread(protein, rivals, distinct)
        for model in reversed(models):
            protein = own.get(unversioned(model.protein), b"")
            if _is_whole(model) and model.codon_count == len(protein) + 1:
                self._spread(protein, [model], distinct)

    def add_transcript(self, model: Model, letters: bytes) -> None:
        """Taken only if the coding sequence is where the model says: versions differ in their UTRs."""
        start, length = model.leader_length, model.coding_length
        bases = BASES_OF_LETTER[np.frombuffer(letters[start : start + length], dtype=np.uint8)]
        if len(bases) == length:
            self._add_bases(model, bases, must_end_in_stop=True)

    def add_contig(self, models: Iterable[Model], dna: Dna) -> None:
        for model in {_key(model): model for model in models if model.coding}.values():
            first, last = np.array(model.coding_exons).T
            bases = dna.at(spans(on_axis(model.contig, first), last - first + 1))
            self._add_bases(
                model, bases if model.strand > 0 else COMPLEMENT[bases[::-1]], must_end_in_stop=False
            )

    def table(self, models: Sequence[Model]) -> Codons:
        distinct = {_key(model): model for model in models}
        states = [
            self._of(model).translate(_IN_MITOCHONDRION if model.contig == MT else None)
            for model in distinct.values()
        ]
        start = dict(zip(distinct, offsets_of(list(map(len, states))).tolist(), strict=False))
        return Codons(
            start=np.array([start[_key(model)] for model in models], dtype=np.int64),
            state=np.frombuffer(b"".join(states), dtype=np.uint8),
        )

    def _of(self, model: Model) -> bytearray:
        key = _key(model)
        if key not in self._states:
            states = self._states[key] = bytearray([UNKNOWN]) * model.codon_count
            if _is_whole(model):
                states[0], states[-1] = UNKNOWN if model.contig == MT else _METHIONINE, STOP
        return self._states[key]

    def _spread(self, protein: bytes, fitting: Sequence[Model], targets: Sequence[Model]) -> None:
        """Copy residues to every transcript that reads the same bases in the same frame.

        Where several isoforms have the protein's length, only the codons on which they all agree are sure.
        """
        source, states = fitting[-1], protein.translate(_STATE_OF_LETTER)
        for rival in fitting[:-1]:
            agreed = bytearray([UNKNOWN]) * len(states)
            for at, rival_at, count in _shared_codons(source, rival):
                if at == rival_at:
                    agreed[at : at + count] = states[at : at + count]
            states = bytes(agreed)
        for target in targets:
            known = self._of(target)
            ends = known[0], known[-1]
            for at, target_at, count in _shared_codons(source, target):
                # A protein starts with methionine whatever its start codon, so that residue says nothing.
                piece = states[max(at, 1) : at + count]
                target_at += at == 0
                known[target_at : target_at + len(piece)] = piece
            known[0], known[-1] = ends

    def _add_bases(self, model: Model, bases: Bases, must_end_in_stop: bool) -> None:
        if not _is_whole(model):
            return
        tail = np.full(-len(bases) % 3, BASES_OF_LETTER[ord("A")])
        codons = codons_from(np.concatenate((bases, tail)))
        exact, states = np.bitwise_count(codons) == 1, first_codon(codons)
        is_stop = exact & (TRANSLATION[int(model.contig == MT), states] == ord("*"))
        early = np.flatnonzero(is_stop[:-1])
        # One early stop may be the reference's own rare allele; more mean that the frame is wrong.
        if np.count_nonzero(states[early] != _TGA) > 1 or (must_end_in_stop and not is_stop[-1]):
            return
        states[early] = np.where(states[early] == _TGA, SELENOCYSTEINE, UNKNOWN)
        np.frombuffer(self._of(model), dtype=np.uint8)[exact] = states[exact]


def _is_whole(model: Model) -> bool:
    """Not so where the genome has a base more or less than the transcript: the frame is then unsure."""
    return model.coding_length >= 6 and (model.coding_length % 3 == 0 or model.contig == MT)


def _shared_codons(source: Model, target: Model) -> Iterator[tuple[int, int, int]]:
    """Runs of codons made of the same bases: where each starts in both, and its length."""
    if source is target:
        yield 0, 0, source.codon_count
    elif source.overlaps(target):
        for at, target_at, length in _shared_bases(source, target):
            if source.strand < 0:
                at, target_at = source.coding_length - at - length, target.coding_length - target_at - length
            skip = -at % 3
            if (at - target_at) % 3 == 0 and length - skip >= 3:
                yield (at + skip) // 3, (target_at + skip) // 3, (length - skip) // 3


def _shared_bases(source: Model, target: Model) -> list[list[int]]:
    """As `_shared_codons`, but for coding bases, counted in the genome's order."""
    ours, theirs = source.coding_exons, target.coding_exons
    runs: list[list[int]] = []
    i = j = our_before = their_before = 0
    while i < len(ours) and j < len(theirs):
        (our_first, our_last), (their_first, their_last) = ours[i], theirs[j]
        first = our_first if our_first > their_first else their_first
        last = our_last if our_last < their_last else their_last
        if first <= last:
            at, target_at = our_before + first - our_first, their_before + first - their_first
            if runs and at - runs[-1][0] == target_at - runs[-1][1] == runs[-1][2]:
                runs[-1][2] += last - first + 1
            else:
                runs.append([at, target_at, last - first + 1])
        if our_last <= their_last:
            i, our_before = i + 1, our_before + our_last - our_first + 1
        if their_last <= our_last:
            j, their_before = j + 1, their_before + their_last - their_first + 1
    return runs
