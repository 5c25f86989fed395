"""A job with a head and two workers, on the test cluster's real pods."""

import json
import re
import time

from kube_api import JOBS, ApiServer
from measure import CHECKOUT, run
from operators import OURS, TEST_CLUSTER, Operator, Scenario, cluster_spec, contest, ray_object
from turns import Figures

# Without limits, so that the pods start as quickly as two cores allow.
RESOURCES = {"requests": {"cpu": "200m", "memory": "1Gi"}}
SUBMITTER = "heliostat-submit:bench"


def now() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def time_job(api: ApiServer, name: str, annotations: dict[str, str]) -> Figures:
    spec = cluster_spec(2, RESOURCES)
    # The driver's one act is to print the time, on the clock that `now` reads.
    manifest = ray_object("RayJob", name, entrypoint="cat /proc/uptime", rayClusterSpec=spec)
    manifest["metadata"]["annotations"] = annotations
    began = now()
    run(["kubectl", "apply", "-f", "-"], given=json.dumps(manifest))
    for job in api.watch(JOBS):
        state = job.get("status", {}).get("jobDeploymentStatus")
        if state in ("Failed", "ValidationFailed"):
            raise SystemExit(f"job {name} failed: {job['status']}")
        if state == "Complete":
            break
    complete = now()
    run(["kubectl", "wait", "--for=condition=Complete", f"job/{name}"])
    printed = float(
        re.findall(r"^([\d.]+) [\d.]+$", run(["kubectl", "logs", f"job/{name}"]), re.M)[0]
    )
    run(["kubectl", "delete", "rayjob", name, "--cascade=foreground"])
    return {
        "Seconds from apply to Complete": complete - began,
        "Seconds from apply to the driver's first line": printed - began,
        "Seconds from the driver's exit to Complete": complete - printed,
    }


def time_on_standby(api: ApiServer, name: str) -> Figures:
    """A first job, which is not timed, leaves the standby cluster."""
    annotations = {"heliostat/standby-clusters": "1"}
    time_job(api, f"{name}-first", annotations)
    ready = "--for=jsonpath={.status.state}=ready"
    run(["kubectl", "wait", ready, "rayclusters", "--all", "--timeout=5m"])
    figures = time_job(api, name, annotations)
    run(["kubectl", "delete", "rayclusters", "--all", "--cascade=foreground"])
    return figures


def trial(operators: list[Operator]) -> list[Figures]:
    api = ApiServer()
    figures = []
    # The first job reads the image from the disk, and does not count.
    for number, operator in enumerate([operators[0], *operators]):
        with operator.running():
            figures.append(time_job(api, f"job-{number}", {}))
            first_line = figures[-1]["Seconds from apply to the driver's first line"]
            if operator.name == OURS and number > 0:
                on_standby = time_on_standby(api, f"standby-{number}")
                first_line = on_standby["Seconds from apply to the driver's first line"]
            figures[-1]["Seconds to the first line, with a standby cluster for Heliostat"] = (
                first_line
            )
    return figures[1:]


def start_cluster() -> None:
    run([TEST_CLUSTER, "up"])
    run(
        [TEST_CLUSTER, "load-image", str(CHECKOUT / "build/images/heliostat-submit.tar"), SUBMITTER]
    )


if __name__ == "__main__":
    scenario = Scenario("A head, two workers and a trivial driver", trial, alone=False)
    contest(__doc__, {"job": scenario}, start_cluster, [f"--submitter-image={SUBMITTER}"])
