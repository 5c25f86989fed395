"""The operator that the tests share, which the chart installs with a leader and a standby."""

import contextlib
import os
import subprocess
from pathlib import Path

from support.cli import CHECKOUT, Cli, eventually
from support.kube import ON_TEST_NODE, Kubectl
from support.manifests import is_ready

REPLICAS = 2
VOLUME = Path("/var/lib/heliostat")


class Operator(Kubectl):
    """Manages the shared operator. Calling this object runs kubectl in its namespace."""

    def __init__(self, folder, plain_start):
        super().__init__("heliostat")
        self._plain_start = plain_start
        context = self("config", "current-context").strip()
        self._cli = Cli(folder, flags=["--context", context, "-n", "default"])

    def install(self, *values):
        chart = ["heliostat", CHECKOUT / "deploy/chart", "-n", "heliostat", "--create-namespace"]
        settings = ["--set", f"replicas={REPLICAS}", "--set", "config.retention.age=1d"]
        settings += ["--set", "config.retention.outputSize=200Mi"]
        settings += [f"--set={value}" for value in values]
        if self._plain_start:
            settings += ["--set-string=config.defaultPodAnnotations.heliostat/fast-start=false"]
        if ON_TEST_NODE:  # Both replicas share this folder, and tests can look into it.
            VOLUME.mkdir(exist_ok=True)
            os.chown(VOLUME, 65532, 65532)
            settings += ["--set", f"historyVolume.hostPath.path={VOLUME}"]
        subprocess.run(["helm", "upgrade", "--install", *chart, *settings], check=True)
        self("rollout", "status", "deployment/heliostat")
        self.await_health()

    def uninstall(self):
        subprocess.run(["helm", "uninstall", "heliostat", "-n", "heliostat", "--wait"], check=True)

    @contextlib.contextmanager
    def configured(self, *values):
        """While it lasts, the chart has these values too. The test must be marked disruptive."""
        self.install(*values)
        try:
            yield
        finally:
            self.install()

    def scale(self, replicas):
        self("scale", "deployment/heliostat", f"--replicas={replicas}")
        eventually(lambda: len(self.names("pods")) == replicas)

    def leader(self):
        """The name of the pod that holds the Lease, or an empty string."""
        holders = [lease["spec"].get("holderIdentity", "") for lease in self.get("leases")]
        return "".join(holders).split("_")[0]

    def await_health(self):
        """Waits until every replica is ready, one of them leads, and that one serves history."""

        def is_healthy():
            pods = {pod["metadata"]["name"]: pod for pod in self.get("pods")}
            return (
                len(pods) == REPLICAS
                and self.leader() in pods
                and all(map(is_ready, pods.values()))
            )

        eventually(is_healthy)
        if ON_TEST_NODE:
            eventually(lambda: self._cli("get", "jobs", "--all", code=None).returncode == 0)

    def log(self, lines=-1):
        """The last `lines` of each replica, or else all of them."""
        return self.attempt(
            "logs", "-l", "app.kubernetes.io/name=heliostat", f"--tail={lines}"
        ).stdout
