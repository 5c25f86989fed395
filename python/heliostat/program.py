"""Finds the `heliostat` program, and calls it."""

from __future__ import annotations

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from heliostat.errors import CommandError, HeliostatError

PathLike = str | os.PathLike[str]
# A number of seconds, a timedelta, or text such as "30m".
Duration = float | timedelta | str
# A manifest's file, or its object.
Manifest = PathLike | Mapping[str, Any]

REPEATED_FLAGS = {"labels": "label", "annotations": "annotation", "env": "env"}


def find_program() -> str:
    beside_python = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ.get('PATH', '')}"
    program = shutil.which(os.environ.get("HELIOSTAT_PROGRAM") or "heliostat", path=beside_python)
    if not program:
        raise HeliostatError(
            "cannot find the `heliostat` program: put it on PATH, or name it in HELIOSTAT_PROGRAM"
        )
    return program


def duration_text(duration: Duration) -> str:
    if isinstance(duration, str):
        return duration
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    return f"{round(seconds * 1000)}ms"


def to_flags(options: Mapping[str, Any]) -> list[str]:
    """Each value is joined to its flag, so that no value can be taken for another flag."""
    flags = []
    for name, value in options.items():
        flag = "--" + REPEATED_FLAGS.get(name, name).replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            flags.append(flag)
        elif name in REPEATED_FLAGS:
            flags += [f"{flag}={k}" if v is None else f"{flag}={k}={v}" for k, v in value.items()]
        elif name.endswith("timeout"):
            flags.append(f"{flag}={duration_text(value)}")
        elif isinstance(value, Mapping):
            flags.append(f"{flag}={json.dumps(dict(value), ensure_ascii=False)}")
        elif value != "":
            flags.append(f"{flag}={value}")
    return flags


def manifest_input(manifest: Manifest | None) -> tuple[list[str], str]:
    """Returns the flags that name the manifest, and the text for standard input."""
    if isinstance(manifest, Mapping):
        return ["--filename=-"], json.dumps(dict(manifest), ensure_ascii=False)
    return to_flags({"filename": manifest}), ""


@dataclass(frozen=True)
class Target:
    """A kubeconfig context and a namespace. With no context, HELIOSTAT_CONTEXT or this machine."""

    context: str | None = None
    namespace: str | None = None

    def start(self, command: str, *words: str) -> subprocess.Popen[bytes]:
        environment = dict(os.environ)
        # A notebook's kernel need not have its own Python on PATH.
        if importlib.util.find_spec("ray"):
            environment.setdefault("HELIOSTAT_PYTHON", sys.executable)
        flags = to_flags({"context": self.context, "namespace": self.namespace})
        return subprocess.Popen(
            [find_program(), command, *flags, *words],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
        )

    def attempt(self, command: str, *words: str, given: str = "") -> tuple[int, str, str]:
        """Returns the exit code, the output and the notices of a command."""
        with self.start(command, *words) as process:
            try:
                output, notices = process.communicate(given.encode())
            finally:
                process.kill()
        return process.returncode, output.decode(errors="replace"), notices.decode(errors="replace")

    def call(self, command: str, *words: str, given: str = "") -> str:
        """Returns the output of a command that must succeed, and passes its notices on."""
        code, output, notices = self.attempt(command, *words, given=given)
        if code:
            raise command_error(notices)
        sys.stderr.write(notices)
        return output

    def read(self, command: str, *words: str, given: str = "") -> Any:
        return json.loads(self.call(command, "--output=json", *words, given=given))


def command_error(notices: str) -> CommandError:
    return CommandError(notices.strip().removeprefix("heliostat: "))
