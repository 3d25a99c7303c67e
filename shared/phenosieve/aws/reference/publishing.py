"""Loads a bundle into a stack, and makes it current only once all of it is there."""

from concurrent.futures import ThreadPoolExecutor

from boto3.s3.transfer import S3Transfer

from phenosieve.aws.clients import s3
from phenosieve.aws.reference.catalogue import change_catalogue, read_catalogue
from phenosieve.aws.reference.fetching import bundle_store
from phenosieve.aws.reference.ic_tables import ic_items
from phenosieve.aws.stack import Stack
from phenosieve.aws.tables import put_items
from phenosieve.bundle.info import INFO_FILE
from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import damaged_files
from phenosieve.errors import InputError
from phenosieve.genome import Assembly
from phenosieve.progress import tracked

_FILES_AT_ONCE = 4  # each large one is itself sent in parallel parts


def publish_bundle(stack: Stack, bundle: Bundle) -> None:
    """Safe to repeat: of the files, it sends only those that an interrupted run left out."""
    info, store = bundle.info, bundle_store(stack.reference_bucket, bundle.info.version)
    present = store.sizes()
    if INFO_FILE not in present:
        if damaged := damaged_files(bundle):
            raise InputError(*(f"The bundle's {name} is missing or damaged." for name in damaged))

        def upload(name: str) -> None:
            with S3Transfer(s3()) as transfer:
                transfer.upload_file(str(bundle.root / name), store.bucket, store.prefix + name)

        missing = [name for name in info.files if name not in present]
        with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
            list(tracked(pool.map(upload, missing), "Uploading", len(missing), "file"))
        upload(INFO_FILE)
    put_items(stack.ic_table, list(ic_items(bundle)))  # always: the table may have been replaced
    change_catalogue(stack.reference_bucket, lambda old: old.with_current(info.assembly, info.version))


def roll_back(stack: Stack, assembly: Assembly | None) -> tuple[Assembly, str]:
    """Returns the bundle that is current again."""
    if assembly is None:
        history = read_catalogue(stack.reference_bucket).history
        possible = [assembly for assembly, versions in history.items() if len(versions) > 1]
        if not possible:
            raise InputError("There is no earlier bundle to go back to.")
        if len(possible) > 1:
            raise InputError("Both assemblies have an earlier bundle: choose with --assembly.")
        assembly = possible[0]
    return assembly, change_catalogue(stack.reference_bucket, lambda old: old.rolled_back(assembly)).current[
        assembly
    ]
