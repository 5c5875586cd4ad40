"""The folder in which imported creatures and fights are kept."""

import os
from functools import lru_cache
from pathlib import Path


def home() -> Path:
    """`HITMATH_HOME`, else the user's data folder. It may not exist yet."""
    return _folder(os.environ.get("HITMATH_HOME", ""))


@lru_cache(maxsize=1)
def _folder(chosen: str) -> Path:
    if chosen:
        return Path(chosen).expanduser()
    from platformdirs import user_data_path  # Slow to import, and often not needed.

    return user_data_path("hitmath", appauthor=False)
