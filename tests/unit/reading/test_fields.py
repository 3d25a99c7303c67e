"""Fields and records that are left in their text read as the strings that they stand for."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from phenosieve.columns import Texts
from phenosieve.excerpts import Excerpts
from phenosieve.npy import pack
from phenosieve.vcf.fields import Fields

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
# Alike but for a late letter or their length, on both sides of what is compared a word at a time.
ALIKE = [b"G" * length + end for length in (0, 7, 8, 63, 64, 70) for end in (b"", b"T", b"\0", "é".encode())]
ROWS = st.lists(st.tuples(*[st.sampled_from([*ALIKE, b"\xff", b"\xc3"])] * 3), min_size=1, max_size=12)
TEXTS = st.lists(st.text("aé\t", max_size=4), min_size=1, max_size=8)


def some_rows(data, count):
    return np.array(data.draw(st.lists(st.integers(0, count - 1), max_size=12)), dtype=np.int64)


@seeded
@given(ROWS, st.data())
def test_fields_are_what_splitting_the_lines_gives(rows, data):
    lines, chosen = [b"\t".join(row) for row in rows], some_rows(data, len(rows))
    fields = Fields.of(lines)[chosen]
    expected = [lines[row].decode(errors="replace") for row in chosen]
    assert [line.decode() for line in fields.lines().tolist()] == expected
    for column in range(3):
        texts = [line.split("\t")[column] for line in expected]
        names, which = fields[:, column].distinct()
        assert fields[:, column].tolist() == names[which].tolist() == texts
        assert len(names) == len(set(texts))


@seeded
@given(TEXTS, TEXTS, st.data())
def test_excerpts_are_stored_as_their_strings_are(one, other, data):
    chosen = some_rows(data, len(one))
    joined = Excerpts.concat([Excerpts.of(Texts.of(one))[chosen], Excerpts.of(Texts.of(other))])
    expected = [one[row] for row in chosen] + other
    assert pack(joined[::-1].texts()) == pack(Texts.of(expected[::-1]))
    assert joined[:1].alone().utf8 == joined.at(0) == expected[0].encode()


@seeded
@given(TEXTS)
def test_texts_come_back_as_they_were(texts):
    assert Texts.of(texts).toarray().tolist() == Texts.of(texts).tolist() == texts
