"""Other projects' programs, which are built outside this repository and named by variables."""

import os
from pathlib import Path

import pytest


def peer(variable):
    """The path in HELIOSTAT_TEST_<variable>, and the marks of a test that needs it."""
    name = f"HELIOSTAT_TEST_{variable}"
    skip = pytest.mark.skipif(not os.environ.get(name), reason=f"{name} is not set")
    return Path(os.environ.get(name, "")), [pytest.mark.slow, pytest.mark.own_node, skip]
