"""The 37 genes of the revised Cambridge Reference Sequence, NC_012920.1, which both assemblies share."""

from phenosieve.bundle.build.genome.models import Model
from phenosieve.genes import Genes
from phenosieve.genome import MT
from phenosieve.variants.effects import TranscriptRole

_RNAS = {
    "TF": (577, 647), "RNR1": (648, 1601), "TV": (1602, 1670), "RNR2": (1671, 3229), "TL1": (3230, 3304),
    "TI": (4263, 4331), "TQ": (4329, 4400), "TM": (4402, 4469), "TW": (5512, 5579), "TA": (5587, 5655),
    "TN": (5657, 5729), "TC": (5761, 5826), "TY": (5826, 5891), "TS1": (7446, 7514), "TD": (7518, 7585),
    "TK": (8295, 8364), "TG": (9991, 10058), "TR": (10405, 10469), "TH": (12138, 12206),
    "TS2": (12207, 12265), "TL2": (12266, 12336), "TE": (14674, 14742), "TT": (15888, 15953),
    "TP": (15956, 16023),
}  # fmt: skip
_PROTEINS = {
    "ND1": (3307, 4262), "ND2": (4470, 5511), "CO1": (5904, 7445), "CO2": (7586, 8269), "ATP8": (8366, 8572),
    "ATP6": (8527, 9207), "CO3": (9207, 9990), "ND3": (10059, 10404), "ND4L": (10470, 10766),
    "ND4": (10760, 12137), "ND5": (12337, 14148), "ND6": (14149, 14673), "CYB": (14747, 15887),
}  # fmt: skip
_REVERSE = {"TQ", "TA", "TN", "TC", "TY", "TS1", "ND6", "TE", "TP"}


def mitochondrial_models(genes: Genes) -> list[Model]:
    return [
        Model(
            name="NC_012920.1",
            gene=gene,
            contig=MT,
            strand=-1 if name in _REVERSE else 1,
            exons=(span,),
            coding=_PROTEINS.get(name),
            role=TranscriptRole.FALLBACK,
        )
        for name, span in (_RNAS | _PROTEINS).items()
        if (gene := genes.find(f"MT-{name}")) is not None
    ]
