"""The folder in which imported creatures and fights are kept."""

import os
from pathlib import Path


def home() -> Path:
    """`HITMATH_HOME`, else the user's data folder. It may not exist yet."""
    if chosen := os.environ.get("HITMATH_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path  # Slow to import, and often not needed.

    return user_data_path("hitmath", appauthor=False)
