"""One attempt of a task, as a job of `heliostat run`."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from heliostat.errors import HeliostatError
from heliostat.program import find_program
from heliostat.project import excludes_in
from heliostat.ray_job import Json, TaskPod, build_ray_job, name_for
from heliostat.switch import say

# What a task that ran in this process would have used to reach its data.
PASSED_ON = ("PYTHONPATH", "FLYTE_", "_FSEC_", "AWS_", "AZURE_", "GOOGLE_")
FLYTES_TTL = 3600


@dataclass
class Failure:
    """Why a job ended, where its task could not say."""

    message: str
    may_be_retried: bool = False
    timed_out: bool = False


@dataclass
class Attempt:
    task: str
    config: Any  # The RayJobConfig.
    custom: Json
    pod: TaskPod
    command: list[str]
    root: Path | None
    timeout_seconds: int = 0
    excludes: list[str] = field(default_factory=list)

    def start(self, folder: Path) -> None:
        if self.config.address:
            raise HeliostatError(
                f"task {self.task} sets RayJobConfig.address, and so would bypass its cluster; "
                "remove that, or set HELIOSTAT_FLYTE=off"
            )
        self.name = name_for(self.task)
        self.environment = {k: v for k, v in os.environ.items() if k != "HELIOSTAT_CONTEXT"}
        manifest = folder / "job.json"
        manifest.write_text(json.dumps(self.manifest(), ensure_ascii=False), encoding="utf-8")
        passed = [name for name in os.environ if name.startswith(PASSED_ON)]
        flags = [f"--env={name}" for name in passed if name not in self.pod.env]
        try:
            program = find_program()
        except HeliostatError as error:
            hint = "HELIOSTAT_FLYTE=off runs a Ray task in this process instead"
            raise HeliostatError(f"{error}. {hint}") from None
        command = [program, "run", str(manifest), f"--python={sys.executable}", *flags]
        say(f"task {self.task} runs as job {self.name}")
        sys.stdout.flush()
        # In a session of its own, it outlives a signal to ours for long enough to clean up.
        self.process = subprocess.Popen(
            [*command, "--stop-with-stdin"],
            stdin=subprocess.PIPE,
            env=self.environment,
            start_new_session=True,
        )

    def finish(self) -> None:
        """Stops the job if it still runs, and waits for its cluster to go."""
        self.process.communicate()

    def failure(self) -> Failure:
        """For a job that has finished, and whose task has left no result."""
        command = [find_program(), "why", self.name, "--output=json"]
        why = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        if why.returncode:
            return Failure(f"task {self.task} could not be started; the cause is printed above")
        report = json.loads(why.stdout)
        return Failure(
            f"task {self.task} left no result: job {self.name} {report['verdict']}. "
            f"{report['message']}",
            may_be_retried=report["jobDeploymentStatus"] == "Failed",
            timed_out=report["reason"] == "DeadlineExceeded",
        )

    def manifest(self) -> Json:
        job = build_ray_job(self.name, self.custom, self.pod, self.command)
        runtime_env = dict(self.config.runtime_env or {})
        if "working_dir" in runtime_env:
            raise HeliostatError(
                f"task {self.task} has a working_dir in its runtime_env. Flyte sets that to the "
                "task's own folder, and on a cluster Ray would refuse the second; remove it"
            )
        if self.root:
            excludes = [*excludes_in(self.root), *runtime_env.get("excludes", []), *self.excludes]
            runtime_env |= {"working_dir": str(self.root), "excludes": excludes}
        keeps = os.environ.get("HELIOSTAT_FLYTE_KEEP") == "1"
        ttl = self.config.ttl_seconds_after_finished or FLYTES_TTL
        job["spec"] |= {
            "runtimeEnvYAML": json.dumps(runtime_env, ensure_ascii=False),
            "shutdownAfterJobFinishes": True,
            "ttlSecondsAfterFinished": ttl if keeps else 0,
        }
        if self.timeout_seconds:
            job["spec"]["activeDeadlineSeconds"] = self.timeout_seconds
        return job
