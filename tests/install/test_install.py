"""Installs phenosieve outside the checkout, as users do, and runs it with no network."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]
NO_NETWORK = """import sys
def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("the network was used")
sys.addaudithook(refuse)
"""


def call(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_demo_and_rank_work_offline(origin, tmp_path):
    if origin == "wheel":
        call(*UV, "build", "--wheel", "--out-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
        assert package.stat().st_size < 35e6
    else:
        package = f"phenosieve @ git+{ROOT.as_uri()}"
    venv = tmp_path / "venv"
    call(*UV, "venv", "--python", sys.executable, venv)
    call(*UV, "pip", "install", "--python", venv, "--constraint", ROOT / "requirements" / "pins.txt", package)
    (tmp_path / "guard").mkdir()
    (tmp_path / "guard" / "sitecustomize.py").write_text(NO_NETWORK)
    env = {**os.environ, "PHENOSIEVE_HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path / "guard")}

    def phenosieve(*arguments):
        return call(venv / "bin" / "phenosieve", *arguments, cwd=tmp_path, env=env)

    phenosieve("demo")
    assert (tmp_path / "phenosieve-demo" / "genes.tsv").read_text().splitlines()[1].startswith("1\tDHODH\t")
    assert "DHODH" in phenosieve(
        "rank", "phenosieve-demo/ranked.vcf.gz", "--disease", "OMIM:263750", "--out", "again"
    )
    assert "DHODH" in (tmp_path / "again" / "report.html").read_text()
    assert "serve" in phenosieve("--help")
