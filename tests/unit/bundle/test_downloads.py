import gzip
import hashlib
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from phenosieve.bundle.build.builder import build_bundle
from phenosieve.bundle.build.manifest import SHIPPED_MANIFESTS, read_manifest
from phenosieve.errors import InputError
from phenosieve.genes import constraint_of
from phenosieve.variants.keys import snv_keys
from phenosieve.variants.lookup import frequency_of

HEADER = '##fileformat=VCFv4.2\n##INFO=<ID=AF,Number=A,Type=Float,Description="">\n'
HEADER += "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


@pytest.fixture
def provider(tmp_path, monkeypatch):
    monkeypatch.setenv("PHENOSIEVE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    folder, requests = tmp_path / "provider", []
    folder.mkdir()
    for chromosome in "12":
        (folder / f"chr{chromosome}.vcf").write_text(
            f"{HEADER}{chromosome}\t9\t.\tA\tG\t.\t.\tAF=0.{chromosome}\n"
        )

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        server.url, server.folder, server.requests = (
            f"http://127.0.0.1:{server.server_port}",
            folder,
            requests,
        )
        yield server
        server.shutdown()
        thread.join()


def frequencies(bundle):
    keys = snv_keys(np.array([0, 1]), np.array([9, 9]), np.frombuffer(b"GG", np.uint8))
    return frequency_of(bundle, keys).tolist()


def test_a_source_is_downloaded_once_and_its_checksum_recorded(sources, provider):
    checksum = hashlib.sha256((provider.folder / "chr1.vcf").read_bytes()).hexdigest()
    sources.add("frequency", f"{provider.url}/chr1.vcf", extra=f'sha256 = "{checksum}"').build()
    bundle = sources.build()
    assert provider.requests == ["/chr1.vcf"]
    assert bundle.info.sources[-1].sha256 == checksum
    assert frequencies(bundle)[0] == pytest.approx(0.1)


@pytest.mark.parametrize(("name", "extra"), [("chr1.vcf", f'sha256 = "{"0" * 64}"'), ("gone.vcf", "")])
def test_a_wrong_checksum_or_a_dead_link_builds_nothing(sources, provider, name, extra):
    with pytest.raises(InputError, match=f"Could not download .*{name}"):
        sources.add("frequency", f"{provider.url}/{name}", extra=extra).build()
    assert not sources.out.exists()


def test_a_stopped_build_goes_on_without_the_downloads_that_it_discarded(sources, provider, tmp_path):
    extra = 'for_each.chromosome = ["1", "2"]\nkeep_download = false'
    sources.add("frequency", f"{provider.url}/chr{{chromosome}}.vcf", extra=extra)
    (provider.folder / "chr2.vcf").rename(provider.folder / "away")
    with pytest.raises(InputError, match="chr2"):
        sources.build()
    (provider.folder / "away").rename(provider.folder / "chr2.vcf")
    assert frequencies(sources.build()) == pytest.approx([0.1, 0.2])
    assert provider.requests.count("/chr1.vcf") == 1
    assert not list((tmp_path / "home" / "downloads").glob("*.vcf"))


def test_the_shipped_manifest_builds_from_a_mirror_of_the_providers(sources, provider, tmp_path):
    parts = ", ".join(f'"{SHIPPED_MANIFESTS}/parts/{part}.toml"' for part in ("phenotype", "alleles"))
    (tmp_path / "core.toml").write_text(f'name = "full"\ninclude = [{parts}]\n')
    manifest = read_manifest(tmp_path / "core.toml", "GRCh38", {})
    mirrored = []
    for source in manifest.wanted():
        name = source.url.rpartition("/")[2]
        text = provider_text(source.kind, name) or (sources.folder / name).read_text()
        (provider.folder / name).write_bytes(
            gzip.compress(text.encode()) if name.endswith("gz") else text.encode()
        )
        mirrored.append(source.model_copy(update={"url": f"{provider.url}/{name}"}))
    bundle = build_bundle(manifest.model_copy(update={"source": mirrored}), tmp_path / "full")
    assert len(provider.requests) == len(bundle.info.sources) == len(mirrored)
    assert {"clinvar", "constraint", "frequency"} < set(bundle.info.evidence)
    assert frequencies(bundle) == pytest.approx([0.25, 0.25])
    assert constraint_of(bundle).loeuf[0] == pytest.approx(1.2)


def provider_text(kind, name):
    if kind == "frequency":
        contig = re.search(r"chr\w+", name)[0]
        key = "AF_hom" if contig == "chrM" else "AF_nfe"
        return HEADER.replace("ID=AF", f"ID={key}") + f"{contig}\t9\t.\tA\tG\t.\tPASS\t{key}=0.25\n"
    return {
        "clinvar": f"{HEADER}1\t100\t7\tA\tG\t.\t.\tCLNSIG=Pathogenic\n",
        "constraint": "gene\tcanonical\tobs_mis\tobs_lof\tpLI\tpRec\toe_lof_upper\tmis_z\n"
        "DHODH\ttrue\t200\t15\t0\t0.4\t1.2\tNA\n",
    }.get(kind)
