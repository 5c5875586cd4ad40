import os

import pytest
from hypothesis import HealthCheck, settings

# HYPOTHESIS_PROFILE=deep searches much longer, with new examples each time.
settings.register_profile("quick", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck])
settings.register_profile("deep", settings.get_profile("quick"), derandomize=False, max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """No test sees or touches the user's creatures and fights."""
    monkeypatch.setenv("HITMATH_HOME", str(tmp_path / "home"))
