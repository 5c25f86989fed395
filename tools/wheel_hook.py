"""Adds the programs and the manual to the wheel that pip builds from the root of the repository."""

import os
import platform
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ProgramsHook(BuildHookInterface):  # type: ignore[misc]
    """HELIOSTAT_WHEEL_PRESET and HELIOSTAT_WHEEL_MACHINE choose a cross build."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        preset = os.environ.get("HELIOSTAT_WHEEL_PRESET", "release")
        machine = os.environ.get("HELIOSTAT_WHEEL_MACHINE", platform.machine())
        # pip hides the terminal, so nothing may ask for sudo's password.
        variables = {**os.environ, "HELIOSTAT_NO_APT": "1"}
        if subprocess.call(["./dev", "stage", preset], cwd=self.root, env=variables):
            raise SystemExit(1)
        prefix = Path(self.root, "build", preset, "staged")
        build_data["shared_scripts"] = {str(prefix / "bin"): "/"}
        build_data["shared_data"] = {str(prefix / "share"): "share"}
        build_data["pure_python"] = False
        # The programs are static, so they suit every Linux and every Python.
        build_data["tag"] = f"py3-none-manylinux2014_{machine}"
