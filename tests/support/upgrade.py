"""What the last release stored, or is still running, must survive an upgrade on both targets."""

import copy
import json
import os

from support.cli import eventually
from support.manifests import cluster_spec, job, workers
from support.release import LAST_RELEASE

# It waits until the job is told to go on, and only then starts its first task.
DRIVER = """
import subprocess, sys
import ray
import greeting

print("before the upgrade", flush=True)
subprocess.run(sys.argv[1], shell=True, check=True)
task = ray.remote(resources={"far": 1})(lambda: greeting.read())
print("after the upgrade:", ray.get(task.remote()))
"""
GREETING = "def read():\n    return open('greeting.txt').read()\n"


def of_last_release(cli):
    """Returns a CLI with the same state and target, which runs the last release."""
    old = copy.copy(cli)
    old.program = LAST_RELEASE / "build/bin/heliostat"
    return old


class Work:
    """Jobs that the last release starts. `gate` is a command that blocks until the test ends it."""

    def __init__(self, old, gate):
        self.code = old.folder / "code"
        self.code.mkdir()
        (self.code / "driver.py").write_text(DRIVER)
        (self.code / "greeting.py").write_text(GREETING)
        (self.code / "greeting.txt").write_text("hello")
        # A tree of this size is not put into Ray's package, so each node reads the code store.
        (self.code / "weights").write_bytes(os.urandom(3 << 20))
        ship = ["--working-dir", "code"]
        far = workers(1, resources={"CPU": "1", "far": "1"})

        old.run(job("deleted", "cat greeting.txt; echo"), *ship)
        old("delete", "job", "deleted")
        old.run(job("failed", "echo diverged; exit 3"), code=3)
        old.run(job("suspended", "cat greeting.txt; echo", suspend=True), "-d", *ship)
        old.run(job("running", f"python driver.py '{gate}'", cluster_spec(far)), "-d", *ship)
        old.await_output("running", "before the upgrade")
        self.pods = self._pods(old)
        self.explanations = {name: self._why(old, name) for name in ("deleted", "failed")}

    @staticmethod
    def _pods(cli):
        pods = cli.get("pods", "-l", "ray.io/node-type")
        return {pod["metadata"]["uid"] for pod in pods if "running" in pod["metadata"]["name"]}

    @staticmethod
    def _why(cli, name):
        return json.loads(cli("why", name, "-o", "json").stdout)

    def check_after_upgrade(self, cli, open_gate):
        eventually(lambda: cli("get", "jobs", "--all", code=None).returncode == 0)
        listed = {each["metadata"]["name"] for each in cli.get("jobs", "--all")}
        assert listed == {"deleted", "failed", "suspended", "running"}
        for name, before in self.explanations.items():
            assert before.items() <= self._why(cli, name).items()
        assert "hello\n" in cli("logs", "deleted").stdout
        assert "diverged\n" in cli("logs", "failed@1").stdout
        cli("wait", "failed", code=3)
        cli("checkout", "deleted@1", "restored")
        for file in self.code.iterdir():
            assert (cli.folder / "restored" / file.name).read_bytes() == file.read_bytes()

        assert len(self.pods) == 2
        assert self._pods(cli) == self.pods
        open_gate()
        cli("wait", "running")
        log = cli("logs", "running").stdout
        assert (log.count("before the upgrade\n"), log.count("after the upgrade: hello\n")) == (
            1,
            1,
        )
        eventually(lambda: not self._pods(cli))

        cli("resume", "suspended")
        cli("wait", "suspended")
        assert "hello\n" in cli("logs", "suspended").stdout
        assert "hello\n" in cli("rerun", "deleted").stdout
        assert "hello\n" in cli("logs", "deleted@2").stdout
