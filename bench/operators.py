"""Our operator and a peer's, taking turns on the test cluster."""

import argparse
import contextlib
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from measure import CHECKOUT, HELIOSTAT, run
from turns import Figures, Turns, add_flags

TEST_CLUSTER = str(CHECKOUT / "tools/test-cluster")
OURS = "Heliostat"
RESOURCES = {"limits": {"cpu": "1", "memory": "2Gi"}}
# The flags of each way to run KubeRay. Its default limit is 100 requests a second for each kind.
PEER_FLAGS = {
    "default": [],
    "tuned": ["--reconcile-concurrency=32"],
    "unlimited": ["--reconcile-concurrency=32", "--qps=-1"],
}


@dataclass
class Operator:
    name: str
    command: list[str]

    @contextlib.contextmanager
    def running(self, *flags: str, log: IO[bytes] | int = subprocess.DEVNULL) -> Iterator[int]:
        """Its process id, once it has had time to fill its caches."""
        command = [*self.command, *flags, "--enable-leader-election=false"]
        with subprocess.Popen(command, stdout=log, stderr=log) as process:
            try:
                time.sleep(3)
                if process.poll() is not None:
                    raise SystemExit(f"{command} exited with {process.returncode}")
                yield process.pid
            finally:
                process.kill()


# Takes the operators in the order of their turns, and gives the figures of each turn.
Trial = Callable[[list[Operator]], list[Figures]]


@dataclass
class Scenario:
    title: str
    trial: Trial
    # Whether each turn needs a cluster that no other has filled.
    alone: bool = True
    # Starts the cluster, if not in the way of the other scenarios.
    start: Callable[[], object] | None = None


def cluster_spec(workers: int, resources: object = RESOURCES) -> dict[str, Any]:
    container = {"name": "ray", "image": "rayproject/ray:2.54.0", "resources": resources}
    group = {"rayStartParams": {}, "template": {"spec": {"containers": [container]}}}
    sizes = {"replicas": workers, "minReplicas": 0, "maxReplicas": workers}
    groups = [{"groupName": "workers", **sizes, **group}]
    return {"rayVersion": "2.54.0", "headGroupSpec": group, "workerGroupSpecs": groups}


def ray_object(kind: str, name: str, **spec: object) -> dict[str, Any]:
    return {"apiVersion": "ray.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def prepare_cluster() -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    run(["kubectl", "apply", "-f", str(CHECKOUT / "deploy/crds")])
    # `kubectl wait` fails on a CRD that has no conditions yet.
    served = ["kubectl", "api-resources", "--api-group=ray.io", "--output=name"]
    deadline = time.monotonic() + 30
    while len(run(served).split()) < 4:
        if time.monotonic() > deadline:
            sys.exit("the API server does not serve Ray's four kinds after 30 s")
        time.sleep(0.1)


def on_new_cluster(
    scenario: str, turns: list[Operator], start: Callable[[], object]
) -> list[Figures]:
    try:
        start()
        order = json.dumps([scenario, [vars(operator) for operator in turns]])
        command = [TEST_CLUSTER, "exec", sys.executable, sys.argv[0]]
        figures: list[Figures] = json.loads(subprocess.check_output(command, input=order.encode()))
        return figures
    finally:
        run([TEST_CLUSTER, "down"])


def contest(
    description: str | None,
    scenarios: Mapping[str, Scenario],
    start_cluster: Callable[[], object],
    own_flags: Sequence[str] = (),
) -> None:
    """A benchmark's `main`. The script runs again inside each cluster, for the trial."""
    if os.uname().nodename == "test-node":
        name, order = json.load(sys.stdin)
        prepare_cluster()
        json.dump(scenarios[name].trial([Operator(**fields) for fields in order]), sys.stdout)
        return

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--peer", type=Path, help="KubeRay's operator, as a program")
    parser.add_argument("--peer-as", choices=list(PEER_FLAGS), action="append")
    parser.add_argument("--only", choices=list(scenarios), action="append")
    add_flags(parser)
    flags = parser.parse_args()
    ways = (flags.peer_as or ["tuned"]) if flags.peer else []
    peers = [
        Operator(f"KubeRay, {way}", [str(flags.peer.resolve()), *PEER_FLAGS[way]]) for way in ways
    ]
    operators = [Operator(OURS, [HELIOSTAT, "operator", *own_flags]), *peers]

    for name in flags.only or scenarios:
        scenario = scenarios[name]
        turns = Turns(scenario.title, flags.record)
        order = operators * flags.runs
        results = (
            figures
            for group in ([[one] for one in order] if scenario.alone else [order])
            for figures in on_new_cluster(name, group, scenario.start or start_cluster)
        )
        for _ in range(flags.runs):
            turns.add({operator.name: next(results) for operator in operators})
        turns.report(baselines=[f"KubeRay, {way}" for way in PEER_FLAGS])
