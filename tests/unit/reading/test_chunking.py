import pytest

from phenosieve.pipeline.chunking import chunk_count

MB = 1 << 20


@pytest.mark.parametrize(
    ("size", "cores", "count"),
    [
        (2 * MB, None, 1),
        (2 * MB, 8, 1),
        (220 * MB, None, 4),
        (220 * MB, 2, 2),
        (220 * MB, 8, 8),
        (20 * MB, 8, 2),
        (1000 * MB, 3, 9),
        (10**5 * MB, 2, 200),
    ],
)
def test_chunks_follow_the_size_and_the_cores_that_share_them(size, cores, count):
    assert chunk_count(size, "coding", cores=cores) == count


def test_plain_gzip_has_few_chunks_on_any_machine():
    assert chunk_count(220 * MB, "coding", "gzip", cores=16) == 2
