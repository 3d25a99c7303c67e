"""The class of a call: its most severe term, with terms that tools name or split differently joined."""

from collections import Counter

# Most severe first. Names are the Sequence Ontology's without `_variant`, as bcftools writes them.
CLASSES = {
    "splice site": {"splice_acceptor", "splice_donor"},
    "frameshift": {"frameshift"},
    "stop gained": {"stop_gained"},
    "stop lost": {"stop_lost"},
    "start lost": {"start_lost"},
    "in-frame": {"inframe_insertion", "inframe_deletion", "inframe_altering", "protein_altering"},
    "missense": {"missense"},
    "splice region": {"splice_region", "splice_donor_5th_base", "splice_donor_region"},
    "synonymous": {"synonymous", "stop_retained", "start_retained"},
    "coding": {"coding_sequence"},
    "UTR": {"5_prime_utr", "3_prime_utr"},
    "intron or non-coding": {"intron", "non_coding", "non_coding_transcript_exon"},
}


def class_of(names):
    plain = {name.lower().removesuffix("_variant") for name in names}
    return next((name for name, terms in CLASSES.items() if terms & plain), "outside")


def report(label, agreements):
    agreed, total = sum(agreements), len(agreements)
    print(f"{label}: {agreed:,} of {total:,} ({agreed / max(total, 1):.3%})")


def report_differences(pairs):
    for (ours, theirs), count in Counter(pair for pair in pairs if pair[0] != pair[1]).most_common():
        print(f"  {count:5}  phenosieve: {ours:22} other: {theirs}")
