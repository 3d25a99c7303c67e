from phenosieve.web.stack import StackService
from tests.support.cloud import small_vcf
from tests.support.deployed import PATIENT
from tests.support.serving import serving


def test_the_pages_server_passes_a_whole_case_on_to_the_stack(cloud):
    with serving(StackService(cloud.client)) as site:
        path = site.rank(small_vcf(PATIENT), f"{PATIENT} é+.vcf", id=PATIENT)
        job_id = path.removeprefix("/jobs/")
        assert cloud.client.job(job_id).case_id == PATIENT
        assert site.get(f"{path}/result")["genes"][0]["gene"] == "DHODH"
        assert b"DHODH" in site.send("GET", f"/downloads/{job_id}/report.html").data
        assert site.get("/terms?q=small+jaw")["hits"][0]["id"] == "HP:0000347"
        assert site.send("PUT", f"/uploads/{'0' * 32}/0/0", body=b"x").status == 404
        assert site.send("GET", "/jobs/%2e%2e/x").status == 404
        assert site.send("DELETE", path).status == 204
        assert site.send("GET", path).status == 404
