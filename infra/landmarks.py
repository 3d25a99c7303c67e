"""Writes the table of common SNVs by which a VCF's assembly is recognised.

Usage: python infra/landmarks.py FOLDER_WITH_1000G_peddy_sites
"""

import sys
from pathlib import Path

import numpy as np

from phenosieve.columns import distinct
from phenosieve.genome import ASSEMBLIES
from phenosieve.npy import pack_arrays
from phenosieve.store import FolderStore
from phenosieve.vcf.assembly import LANDMARKS_FILE, landmark_keys
from phenosieve.vcf.file import open_vcf


def main(folder: Path) -> None:
    store = FolderStore(folder)
    files = {name: open_vcf(store, f"1000G_peddy_sites.{name}.vcf.gz") for name in ASSEMBLIES}
    keys = {
        str(name): distinct(np.concatenate([landmark_keys(block.scan) for block in file.blocks(store)]))
        for name, file in files.items()
    }
    LANDMARKS_FILE.write_bytes(pack_arrays(keys))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
