"""Operators under load, on a real API server and etcd, with stand-ins for pods and dashboards."""

import contextlib
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from etcd_copies import copy_in_etcd
from kube_api import CLUSTERS, JOBS, METADATA_ONLY, PODS, ApiServer
from measure import peak_megabytes, run
from operators import (
    TEST_CLUSTER,
    Operator,
    Scenario,
    cluster_spec,
    contest,
    ray_object,
)
from turns import UNFINISHED, Figures

WORKERS = 2
# How long a first pod, or any news of a job, is waited for, in seconds.
PATIENCE = 60


def job(name: str, seconds: int, **spec: object) -> object:
    """With no submitter pod, which would have KubeRay wait for the Job controller."""
    fields = {"submissionMode": "HTTPMode", "rayClusterSpec": cluster_spec(WORKERS)}
    return ray_object("RayJob", name, entrypoint=f"sleep {seconds}", **fields, **spec)


def cluster(name: str, workers: int) -> object:
    return ray_object("RayCluster", name, **cluster_spec(workers))


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def stand_ins() -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([sys.executable, Path(__file__).with_name("stand_ins.py")]) as process:
        try:
            yield process
            if process.poll() is not None:
                raise SystemExit("the stand-ins failed")
        finally:
            process.kill()


def progress(api: ApiServer, count: int, field: str, value: str) -> Iterator[int]:
    """How many jobs have yet to get that status, each time that it changes."""
    found, others = set(), {}
    for seen in api.watch(JOBS, patience=PATIENCE):
        name, status = seen["metadata"]["name"], seen.get("status", {})
        if status.get("jobDeploymentStatus") in ("Failed", "ValidationFailed"):
            raise SystemExit(f"job {name} failed: {status}")
        if status.get(field) != value:
            others[name] = status.get("jobDeploymentStatus"), status.get("message")
        elif name not in found:
            found.add(name)
            yield count - len(found)
            if len(found) == count:
                return
    for name in sorted(others.keys() - found)[:5]:
        print(f"{name} got no further than", *others[name], file=sys.stderr)


class FirstPods:
    """Times objects from their creation to that of their head pod."""

    def __init__(self, api: ApiServer, patience: float = PATIENCE) -> None:
        self.api = api
        self.patience = patience
        self.heads: set[str] = set()
        self.news = threading.Condition()
        threading.Thread(target=self.watch, daemon=True).start()

    def watch(self) -> None:
        for pod in self.api.watch(PODS, "ray.io/node-type=head", METADATA_ONLY):
            with self.news:
                self.heads.add(pod["metadata"]["name"].partition("-")[0])
                self.news.notify_all()

    def time(self, path: str, name: str, make: Callable[[str], object]) -> float:
        began = time.monotonic()
        self.api.send("POST", path, make(name))
        with self.news:
            self.news.wait_for(lambda: name in self.heads, self.patience)
        return time.monotonic() - began

    def time_some(self, path: str, stem: str, make: Callable[[str], object]) -> list[float]:
        times: list[float] = []
        while len(times) < 5 and sum(times) < PATIENCE:
            time.sleep(1)
            times.append(self.time(path, f"{stem}{len(times)}", make))
        return times

    def figures(self, path: str, make: Callable[[str], object]) -> Figures:
        times = self.time_some(path, "late", make)
        return {"Seconds to a first pod": statistics.median(times), "The slowest": max(times)}


def crowd(operators: list[Operator]) -> list[Figures]:
    api, count = ApiServer(), 1000
    with stand_ins(), operators[0].running() as pid:
        writes = api.count_writes() + count
        began = time.monotonic()
        api.create_all(JOBS, (job(f"job-{number}", 5) for number in range(count)))
        for left in progress(api, count, "jobDeploymentStatus", "Complete"):
            figures = {
                "Seconds until the last is Complete": time.monotonic() - began,
                "The operator's CPU seconds": cpu_seconds(pid),
                "Its peak memory in MB": peak_megabytes(pid),
                UNFINISHED: left,
            }
        return [figures | {"Writes for each job": (api.count_writes() - writes) / count}]


def throng(operators: list[Operator]) -> list[Figures]:
    """The drivers run until all of them do, so that all the jobs are live at once."""
    api, count = ApiServer(), 10_000
    with (
        tempfile.NamedTemporaryFile() as log,
        stand_ins() as dashboards,
        operators[0].running(log=log) as pid,
    ):
        began = time.monotonic()
        api.create_all(JOBS, (job(f"job-{number}", 3600) for number in range(count)))
        list(progress(api, count, "jobStatus", "RUNNING"))
        dashboards.send_signal(signal.SIGUSR2)
        left = min(progress(api, count, "jobDeploymentStatus", "Complete"))
        return [
            {
                "Seconds until the last is Complete": time.monotonic() - began,
                "The operator's CPU milliseconds for each job": cpu_seconds(pid) * 1000 / count,
                "Its peak memory in KB for each job": peak_megabytes(pid) * 1000 / count,
                "Lost changes that a later list found": Path(log.name)
                .read_text()
                .count("lost a change"),
                UNFINISHED: left,
            }
        ]


def finished_jobs(operators: list[Operator]) -> list[Figures]:
    """The operator keeps history, so a peer must be another build of Heliostat."""
    api, count = ApiServer(), 100_000

    def first_pod(batch: str) -> float:
        times = FirstPods(api).time_some(JOBS, batch, lambda name: job(name, 0))
        return statistics.median(times)

    with tempfile.TemporaryDirectory() as folder, stand_ins():
        with operators[0].running(f"--history-dir={folder}"):
            api.send("POST", JOBS, job("model", 0, shutdownAfterJobFinishes=True))
            list(progress(api, 1, "jobDeploymentStatus", "Complete"))
            without = first_pod("early")
        copy_in_etcd("model", count)
        with operators[0].running(f"--history-dir={folder}") as pid:
            after_restart = 3 + FirstPods(api, patience=900).time(
                JOBS, "first", lambda n: job(n, 0)
            )
            at_once = first_pod("next")
            time.sleep(90)  # Until each finished job has been planned, and history has been pruned.
            return [
                {
                    "Seconds to a first pod, without them": without,
                    "From the operator's start to a first pod": after_restart,
                    "To a first pod just after that": at_once,
                    "To a first pod later": first_pod("late"),
                    "The operator's CPU seconds": cpu_seconds(pid),
                    "Its peak memory in MB": peak_megabytes(pid),
                }
            ]


def hung_dashboards(operators: list[Operator]) -> list[Figures]:
    api = ApiServer()
    with stand_ins() as dashboards, operators[0].running():
        first_pods = FirstPods(api)
        names = [f"{'job' if number % 10 else 'hung'}-{number}" for number in range(1000)]
        api.create_all(JOBS, (job(name, 86400) for name in names))
        stuck = min(progress(api, len(names), "jobStatus", "RUNNING"))
        dashboards.send_signal(signal.SIGUSR1)
        time.sleep(8)  # So that the probes also meet the time-outs.
        return [
            first_pods.figures(JOBS, lambda name: job(name, 5)) | {"Jobs that never run": stuck}
        ]


def steady(operators: list[Operator]) -> list[Figures]:
    """The operator keeps history, so a peer must be another build of Heliostat."""
    api = ApiServer()
    with (
        tempfile.TemporaryDirectory() as folder,
        stand_ins(),
        operators[0].running(f"--history-dir={folder}") as pid,
    ):
        api.create_all(JOBS, (job(f"job-{number}", 86400) for number in range(1000)))
        list(progress(api, 1000, "jobStatus", "RUNNING"))
        time.sleep(60)  # Until the polls have slowed to their lasting rate.
        before = cpu_seconds(pid)
        time.sleep(120)
        return [
            {
                "The operator's CPU seconds in 2 minutes": cpu_seconds(pid) - before,
                "Its peak memory in MB": peak_megabytes(pid),
                "Jobs with samples": len(list(Path(folder).glob("logs/*/*/*.usage"))),
            }
        ]


def huge_cluster(operators: list[Operator]) -> list[Figures]:
    api = ApiServer()
    with stand_ins(), operators[0].running():
        first_pods = FirstPods(api)
        first_pods.time(CLUSTERS, "huge", lambda name: cluster(name, 2000))
        time.sleep(3)  # Until the rate limit's burst is used up.
        return [first_pods.figures(CLUSTERS, lambda name: cluster(name, WORKERS))]


def bystanders(operators: list[Operator]) -> list[Figures]:
    api = ApiServer()

    def memory(operator: Operator) -> float:
        with operator.running() as pid:
            time.sleep(3)
            return peak_megabytes(pid)

    def named(spec: object) -> Iterator[object]:
        return ({"metadata": {"name": f"other-{number}"}, "spec": spec} for number in range(10_000))

    with stand_ins():
        with operators[0].running():
            api.create_all(JOBS, (job(f"job-{number}", 0) for number in range(100)))
            list(progress(api, 100, "jobDeploymentStatus", "Complete"))
        without = [memory(operator) for operator in operators]
        api.create_all(PODS, named({"containers": [{"name": "app", "image": "app:1"}]}))
        api.create_all(PODS.replace("pods", "services"), named({"clusterIP": "None"}))
        beside = [memory(operator) for operator in operators]
    return [
        {"MB without them": before, "MB beside them": after}
        for before, after in zip(without, beside, strict=True)
    ]


def start_control_plane() -> None:
    """With as little else as can be, since the API server is what two cores run short of."""
    lean = {"TEST_CLUSTER_CONTROLLERS": "serviceaccount-controller", "GOGC": "400"}
    lean["GOMEMLIMIT"] = "12GiB"
    run([TEST_CLUSTER, "up", "--control-plane"], env=os.environ | lean)


SCENARIOS = {
    "crowd": Scenario("1,000 RayJobs", crowd),
    "hung": Scenario("1,000 running jobs, 100 of whose dashboards hang", hung_dashboards),
    "steady": Scenario("1,000 jobs that go on running", steady),
    "huge": Scenario("One cluster scaling to 2,000 pods", huge_cluster),
    "bystanders": Scenario("100 jobs, and 20,000 other pods and Services", bystanders, alone=False),
    "throng": Scenario("10,000 live RayJobs", throng),
    "finished": Scenario("100,000 finished RayJobs", finished_jobs),
}

if __name__ == "__main__":
    contest(__doc__, SCENARIOS, start_control_plane)
