import json
import threading

import pytest

from phenosieve.errors import InputError
from phenosieve.web.local import backend, uploads
from phenosieve.web.local.run import run_job
from tests.support.serving import serving_locally


def download(site, path, name):
    return site.send("GET", f"{path.replace('/jobs/', '/downloads/')}/{name}")


def stored_files(folder):
    return [path.name for path in folder.rglob("*") if path.is_file()]


@pytest.fixture
def gate(monkeypatch):
    """Holds each job at its start until it is set."""
    opened = threading.Event()

    def held(*arguments):
        opened.wait(60)
        return run_job(*arguments)

    monkeypatch.setattr(backend, "run_job", held)
    return opened


def test_a_case_is_ranked_reranked_explained_and_deleted_across_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "PART_BYTES", 100_000)
    with serving_locally(tmp_path / "cases") as site:
        path = site.rank(name="../../é +.vcf.gz")
    assert [path.name for path in tmp_path.iterdir()] == ["cases"]
    with serving_locally(tmp_path / "cases") as site:
        assert site.get(f"{path}/result")["genes"][0]["gene"] == "DHODH"
        assert "72050942" in site.post(f"{path}/why", {"query": "DHODH"})["text"]
        for file in site.get(f"{path}/downloads")["files"]:
            assert len(site.send("GET", file["url"]).data) == file["size"]
        assert "sandbox" in download(site, path, "report.html").headers["Content-Security-Policy"]
        assert download(site, path, "..%2Fcase.json").status == download(site, path, "analysis").status == 404

        again = "/jobs/" + site.post(f"{path}/rerank", {"changes": {"hpo": ["Seizure", "Ataxia"]}})["id"]
        assert site.ended(again)["top_changed"]
        assert {term["label"] for term in site.get(f"{again}/changes")["terms_added"]} == {
            "Seizure",
            "Ataxia",
        }

        assert site.send("DELETE", path).status == 204
        assert site.get("/jobs")["jobs"] == []
    assert stored_files(tmp_path) == ["lock"]


def test_a_job_starts_only_when_every_part_has_come_whole(site, monkeypatch):
    monkeypatch.setattr(uploads, "PART_BYTES", 4)
    path, [(first_url, first), (last_url, last)] = site.create(b"1234567")
    assert site.send("PUT", last_url, body=last).status == 204
    assert site.send("PUT", first_url, body=first[:-1]).status == 422
    assert site.send("PUT", first_url[:-1] + "2", body=first).status == 404
    assert site.post(f"{path}/start")["detail"] == "Not all of miller.vcf.gz has been uploaded."
    assert site.send("PUT", first_url, body=first).status == 204
    site.post(f"{path}/start")
    assert site.send("PUT", first_url, body=first).status == 409


def test_bad_input_fails_the_job_under_the_files_own_name(site):
    error = site.ended(site.start(b"not a VCF\n", "notes.vcf"))["error"]
    assert error["kind"] == "input"
    assert "notes.vcf" in error["message"]


def test_a_fault_ends_the_job_and_logs_no_patient_data(site, monkeypatch, caplog):
    def broken(*arguments):
        raise KeyError("Jane " + "Doe")

    monkeypatch.setattr(backend, "run_job", broken)
    error = site.ended(site.start(b"x"))["error"]
    assert (error["kind"], error["message"]) == ("internal", "The ranking failed: KeyError.")
    assert caplog.records
    assert "Jane Doe" not in str([vars(record) for record in caplog.records])


def test_a_cancelled_job_has_no_result(tmp_path, gate):
    with serving_locally(tmp_path) as site:
        path = site.start()
        assert site.post(f"{path}/cancel")["status"] == "cancelled"
        gate.set()
    with serving_locally(tmp_path) as site:
        assert site.get(path)["status"] == "cancelled"
        assert download(site, path, "genes.tsv").status == 409


def test_a_job_deleted_while_it_runs_leaves_nothing(tmp_path, gate):
    with serving_locally(tmp_path) as site:
        assert site.send("DELETE", site.start()).status == 204
        gate.set()
    assert stored_files(tmp_path) == ["lock"]


def test_an_interrupted_job_is_run_again_but_only_once(tmp_path):
    with serving_locally(tmp_path) as site:
        path = "/jobs/" + site.post("/jobs", {"case": {"hpo": ["Seizure"]}})["job"]["id"]
        site.ended(path)
    record = tmp_path / path[1:] / "job.json"
    for expected in ("succeeded", "failed"):
        record.write_text(json.dumps(json.loads(record.read_text()) | {"status": "running"}))
        with serving_locally(tmp_path) as site:
            assert site.ended(path)["status"] == expected


def test_a_record_of_a_newer_version_is_left_alone(tmp_path):
    with serving_locally(tmp_path) as site:
        (newer, _), (kept, _) = site.create(b"x"), site.create(b"y")
    record = tmp_path / newer[1:] / "job.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format_version": 2}))
    with serving_locally(tmp_path) as site:
        assert [f"/jobs/{job['id']}" for job in site.get("/jobs")["jobs"]] == [kept]
    assert record.exists()


def test_jobs_are_paged_newest_first(site):
    for name in "abc":
        site.create(b"x", id=name)
    first = site.get("/jobs?limit=2")
    rest = site.get(f"/jobs?limit=2&cursor={first['next']}")
    assert [job["case_id"] for job in first["jobs"] + rest["jobs"]] == ["c", "b", "a"]
    assert site.get("/jobs?status=running")["jobs"] == []


def test_the_cases_are_private_and_have_one_server(site, tmp_path):
    assert (tmp_path / "jobs").stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="Another `phenosieve serve`"), serving_locally(tmp_path):
        pass


def test_a_deleted_jobs_run_never_finishes_the_next_job_of_its_id(site, monkeypatch):
    began, replaced, over = threading.Event(), threading.Event(), threading.Event()

    def old_one_first(space, case, earlier, report):
        if case.id == "new":
            over.wait(60)
            return run_job(space, case, earlier, report)
        began.set()
        replaced.wait(60)
        try:
            return run_job(space, case, earlier, report)
        finally:
            over.set()

    def create(name):
        case = {"id": name, "hpo": ["Seizure"]}
        created = site.send("POST", "/jobs", json={"case": case}, headers={"Idempotency-Key": "one"})
        return "/jobs/" + created.json()["job"]["id"]

    monkeypatch.setattr(backend, "run_job", old_one_first)
    path = create("old")
    began.wait(60)
    site.send("DELETE", path)
    assert create("new") == path
    replaced.set()
    assert site.ended(path)["case_id"] == site.get(f"{path}/result")["case_id"] == "new"
