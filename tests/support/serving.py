"""`phenosieve serve`'s server in a thread, and a client for it."""

import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass

import urllib3
from waitress import wasyncore

from phenosieve.example import EXAMPLE_TERMS, EXAMPLE_VCF
from phenosieve.web.local.service import local_service
from phenosieve.web.server import address_of, listen


@dataclass
class Site:
    url: str

    def send(self, method, path, **options):
        return urllib3.request(method, self.url + path, retries=False, timeout=120, **options)

    def get(self, path):
        return self.send("GET", path).json()

    def post(self, path, body=None):
        return self.send("POST", path, json=body).json()

    def create(self, data=None, name="miller.vcf.gz", **fields):
        """Returns the job's path and the uploads, each as an address and its bytes."""
        data = data or EXAMPLE_VCF.read_bytes()
        case = {"vcf": [name], "hpo": EXAMPLE_TERMS, **fields}
        created = self.post("/jobs", {"case": case, "files": [{"name": name, "size": len(data)}]})
        parts = created["uploads"][0]["parts"]
        uploads = [(part["url"], data[part["start"] :][: part["size"]]) for part in parts]
        return f"/jobs/{created['job']['id']}", uploads

    def start(self, *arguments, **fields):
        path, uploads = self.create(*arguments, **fields)
        for url, data in reversed(uploads):
            assert self.send("PUT", url, body=data).status == 204
        self.post(f"{path}/start")
        return path

    def ended(self, path):
        for _ in range(3000):
            if (job := self.get(path))["status"] != "running":
                return job
            time.sleep(0.05)
        raise TimeoutError(path)

    def rank(self, *arguments, **fields):
        path = self.start(*arguments, **fields)
        job = self.ended(path)
        assert job["status"] == "succeeded", job
        return path


@contextmanager
def serving(service):
    server = listen(service, 0, "on this computer")
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield Site(address_of(server))
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
        thread.join()


@contextmanager
def serving_locally(data):
    with local_service(data, None) as service, serving(service) as site:
        yield site
