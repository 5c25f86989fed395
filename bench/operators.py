"""Our operator and a peer's, taking turns on the test cluster."""

import argparse
import contextlib
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import CHECKOUT, HELIOSTAT, run

TEST_CLUSTER = str(CHECKOUT / "tools/test-cluster")
OURS = "Heliostat"
RESOURCES = {"limits": {"cpu": "1", "memory": "2Gi"}}

Figures = dict[str, float]


@dataclass
class Operator:
    name: str
    command: list[str]

    @contextlib.contextmanager
    def running(self) -> Iterator[int]:
        """Its process id, once it has had time to fill its caches."""
        command = [*self.command, "--enable-leader-election=false"]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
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


def ray_object(kind: str, name: str, **spec: object) -> object:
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


def report(turns: list[Operator], figures: list[Figures]) -> None:
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for operator, row in zip(turns, figures, strict=True):
        for measure, value in row.items():
            samples[measure][operator.name].append(value)
    for measure, by_operator in samples.items():
        print(f"  {measure}")
        medians = {name: statistics.median(values) for name, values in by_operator.items()}
        best = min((median for name, median in medians.items() if name != OURS), default=0)
        for name, values in by_operator.items():
            ratio = f"  ratio {medians[name] / best:.2f}" if name == OURS and best else ""
            spread = f"({min(values):.2f} to {max(values):.2f})"
            print(f"    {name:<20}{medians[name]:9.2f}  {spread}{ratio}", flush=True)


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
    parser.add_argument("--untuned", action="store_true", help="run the peer only at its defaults")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=list(scenarios), action="append")
    arguments = parser.parse_args()
    operators = [Operator(OURS, [HELIOSTAT, "operator", *own_flags])]
    if arguments.peer:
        peer = str(arguments.peer.resolve())
        tuned = ["--reconcile-concurrency=32", "--qps=100", "--burst=200"]
        operators.append(Operator("KubeRay", [peer]))
        if not arguments.untuned:
            operators.append(Operator("KubeRay, tuned", [peer, *tuned]))

    turns = operators * arguments.runs
    for name in arguments.only or scenarios:
        print(f"{scenarios[name].title}, median of {arguments.runs}:", flush=True)
        sittings = [[turn] for turn in turns] if scenarios[name].alone else [turns]
        results = []
        for sitting in sittings:
            rows = on_new_cluster(name, sitting, scenarios[name].start or start_cluster)
            for operator, row in zip(sitting, rows, strict=True):
                print(f"{operator.name}:", *(f"{x:.2f}" for x in row.values()), file=sys.stderr)
            results += rows
        report(turns, results)
