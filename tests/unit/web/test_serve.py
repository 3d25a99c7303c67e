import re
import signal
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from phenosieve.case.options import Options
from phenosieve.cli.main import cli
from tests.support.serving import Site


def test_the_command_serves_until_interrupted(tmp_path):
    command = [Path(sys.executable).with_name("phenosieve"), "serve", "--port", "0", "--data", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            site = Site(re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0])
            assert site.get("/terms?q=micrognathia")["hits"][0]["id"] == "HP:0000347"
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0


def test_a_port_in_use_is_bad_input(site, tmp_path):
    port = site.url.rpartition(":")[2]
    outcome = CliRunner().invoke(cli, ["serve", "--port", port, "--data", str(tmp_path / "other")])
    assert outcome.exit_code == 2
    assert "Choose another with --port" in outcome.stderr


def test_the_form_offers_every_option(site):
    assert set(re.findall(r'name="(\w+)"', site.send("GET", "/").data.decode())) >= set(Options.model_fields)


def test_small_files_are_read_for_the_page(site):
    def read(field, name, data):
        return site.send("POST", f"/page/file?field={field}&name={name}", body=data)

    assert read("phenopacket", "p.yaml", b"id: one\n").json() == {"id": "one"}
    assert read("intervals", "a.bed", b"chr1\t0\t10\n").json() == ["chr1:1-10"]
    assert "p.json" in read("phenopacket", "p.json", b"{").json()["detail"]
    assert read("vcf", "a.vcf", b"x").status == 422
    assert read("ped", "a.ped", b" " * 3_000_000).status == 413
