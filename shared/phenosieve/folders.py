"""Where phenosieve keeps its own files on this machine."""

import os
from pathlib import Path


def home() -> Path:
    """Installed bundles, the compiled starter and downloads; `PHENOSIEVE_HOME` moves it."""
    if chosen := os.environ.get("PHENOSIEVE_HOME"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("phenosieve")
