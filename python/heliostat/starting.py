"""Starts jobs and sweeps."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from heliostat.errors import HeliostatError, JobFailedError
from heliostat.jobs import Job, job_from, list_jobs
from heliostat.program import Manifest, PathLike, Target, manifest_input, to_flags

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from heliostat.options import JobOptions

SWEEP_LABEL = "heliostat/sweep"

# Text is a shell command, and a sequence is a program with its arguments.
Command = str | Sequence[PathLike]


@dataclass(frozen=True)
class Sweep:
    """The jobs of one matrix."""

    name: str
    target: Target = field(default=Target(), repr=False, compare=False)

    @property
    def selector(self) -> str:
        return f"{SWEEP_LABEL}={self.name}"

    def jobs(self, sort_by: str | None = None, *, descending: bool = False) -> list[Job]:
        context, namespace = self.target.context, self.target.namespace
        return list_jobs(
            self.selector,
            sort_by=sort_by,
            descending=descending,
            context=context,
            namespace=namespace,
        )

    def wait(self) -> list[JobFailedError]:
        """Waits for every job to end, and returns an exception for each that did not succeed."""
        failures = []
        for job in self.jobs():
            try:
                job.wait()
            except JobFailedError as failure:
                failures.append(failure)
        return failures

    def best(self, metric: str, *, highest: bool = False) -> Job:
        """Returns the job that succeeded with the lowest value of the metric, or the highest."""
        for job in self.jobs(f"metrics.{metric}", descending=highest):
            run = job.describe()
            if run["state"] == "succeeded" and run["metrics"].get(metric) is not None:
                return job
        raise HeliostatError(f"no job of sweep {self.name} has succeeded and reported {metric}")

    def rerun_failed(self) -> None:
        self.target.call("rerun", "--detach", "--failed", f"--selector={self.selector}")

    def stop(self) -> None:
        self.target.call("stop", f"--selector={self.selector}")


def start(
    target: Target, command: Command | None, manifest: Manifest | None, flags: list[str]
) -> Any:
    """Returns the RayJob that was created, or the list of a sweep's."""
    source, given = manifest_input(manifest)
    words = [command] if isinstance(command, str) else [os.fspath(word) for word in command or ()]
    # The program takes a single word for a shell command, which the word of a sequence is not.
    if len(words) == 1 and not isinstance(command, str):
        words = [shlex.quote(words[0])]
    return target.read("run", "--detach", *source, *flags, "--", *words, given=given)


def run(
    command: Command | None = None,
    *,
    manifest: Manifest | None = None,
    context: str | None = None,
    namespace: str | None = None,
    **options: Unpack[JobOptions],
) -> Job:
    """Starts a command, or a manifest's RayJob, and returns without waiting for it."""
    target = Target(context, namespace)
    return job_from(start(target, command, manifest, to_flags(options)), target)


def sweep(
    command: Command | None = None,
    *,
    matrix: Mapping[str, Iterable[object]],
    max_parallel: int | None = None,
    manifest: Manifest | None = None,
    context: str | None = None,
    namespace: str | None = None,
    **options: Unpack[JobOptions],
) -> Sweep:
    """Starts one job for each combination of the matrix, which gets its values as variables."""
    if not matrix or any(isinstance(values, str) for values in matrix.values()):
        raise ValueError("the matrix must map at least one name to a list of values")
    flags = to_flags({**options, "max_parallel": max_parallel})
    for name, values in matrix.items():
        flags.append(f"--matrix={name}={json.dumps([str(value) for value in values])}")
    first = start(Target(context, namespace), command, manifest, flags)["items"][0]["metadata"]
    return Sweep(first["labels"][SWEEP_LABEL], Target(context, first["namespace"]))
