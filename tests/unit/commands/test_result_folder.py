import signal
from pathlib import Path

import pytest

from phenosieve.errors import InputError
from phenosieve.pipeline.folder import staged_workspace

FILES = ("result.json", "genes.tsv", "analysis/gathered.npy")


def fill(out, text, names=FILES):
    with staged_workspace(out, None) as space:
        for name in names:
            space.results.write(name, text)


def contents(out):
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.mark.parametrize("obstacle", ["variants.tsv", "changes.json", "analysis/plan.json"])
def test_a_folder_in_a_files_place_leaves_the_earlier_result_whole(tmp_path, obstacle):
    fill(tmp_path, b"old")
    (tmp_path / obstacle).mkdir()
    with pytest.raises(InputError, match=f"{obstacle} is a folder"):
        fill(tmp_path, b"new", (*FILES, "variants.tsv", "analysis/plan.json"))
    assert contents(tmp_path) == dict.fromkeys(FILES, b"old")


def test_a_file_in_a_folders_place_leaves_the_earlier_result_whole(tmp_path):
    earlier = ("result.json", "genes.tsv", "analysis")
    for name in earlier:
        (tmp_path / name).write_bytes(b"old")
    with pytest.raises(FileExistsError):
        fill(tmp_path, b"new")
    assert contents(tmp_path) == dict.fromkeys(earlier, b"old")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_while_the_files_move_in_leaves_the_new_result_whole(tmp_path, monkeypatch, number):
    fill(tmp_path, b"old")
    rename = Path.rename
    monkeypatch.setattr(Path, "rename", lambda *paths: (signal.raise_signal(number), rename(*paths)))
    handler = signal.signal(number, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            fill(tmp_path, b"new")
    finally:
        signal.signal(number, handler)
    assert contents(tmp_path) == dict.fromkeys(FILES, b"new")
    assert not list(tmp_path.glob(".*"))
