"""Files arrive in parts, in any order, so that the server never spools more than one part of a genome."""

import shutil
from pathlib import Path
from typing import BinaryIO

from phenosieve.errors import InputError
from phenosieve.service.errors import NotFoundError
from phenosieve.service.job import Job
from phenosieve.service.messages import Upload, UploadPart
from phenosieve.web.exchange import PartAddress

PART_BYTES = 64 * 2**20


def uploads_of(job: Job) -> list[Upload]:
    return [
        Upload(name=file.name, parts=list(_parts(job, row).values())) for row, file in enumerate(job.files)
    ]


def write_part(job: Job, folder: Path, address: PartAddress, stream: BinaryIO, size: int) -> None:
    part = _parts(job, address.file).get(address) if address.file < len(job.files) else None
    if part is None:
        raise NotFoundError("The job has no such file or part.")
    if size != part.size:
        raise InputError(f"This part has {part.size} bytes, but {size} were sent.")
    folder.mkdir(exist_ok=True)
    path = folder / str(address.file)
    path.touch()
    with path.open("r+b") as file:
        file.seek(part.start)
        shutil.copyfileobj(stream, file, 2**20)
    _receipt(folder, address).touch()


def incomplete_files(job: Job, folder: Path) -> list[str]:
    return [
        file.name
        for row, file in enumerate(job.files)
        if not all(_receipt(folder, address).exists() for address in _parts(job, row))
    ]


def _parts(job: Job, file: int) -> dict[PartAddress, UploadPart]:
    size, parts = job.files[file].size, {}
    for number, start in enumerate(range(0, size, PART_BYTES)):
        address = PartAddress(job.id, file, number)
        parts[address] = UploadPart(url=address.url, start=start, size=min(PART_BYTES, size - start))
    return parts


def _receipt(folder: Path, address: PartAddress) -> Path:
    return folder / f"{address.file}.{address.part}.received"
