"""RayServices: the first answer, an upgrade under load, and the cost of idle ones."""

import asyncio
import contextlib
import json
import re
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from control_plane import start_control_plane
from kube_api import NODE_ADDRESS, ApiServer
from measure import run
from operators import TEST_CLUSTER, Operator, Scenario, cluster_spec, contest, ray_object
from serve_load import APPLICATION, answer, steady_load
from stand_ins import play_kubelets, play_name_server
from turns import Figures

SERVICES = "/apis/ray.io/v1/namespaces/default/rayservices"
APPLICATIONS = [{"name": "echo", "import_path": "echo:app"}]
SLOW_SECONDS = 20
IDLE_SERVICES = 100
SECONDS_TO_SETTLE = 90
SECONDS_COUNTED = 60


def service(name: str, version: str = "1", workers: int = 1) -> object:
    """With a worker, the replica runs there. A new `version` takes a new cluster."""
    spec = json.loads(json.dumps(cluster_spec(workers, {"requests": {"cpu": "200m"}})))
    variables = {"PYTHONPATH": "/echo", "VERSION": version}
    for group, cpus in ((spec["headGroupSpec"], "0"), (spec["workerGroupSpecs"][0], "1")):
        group["rayStartParams"] = {"num-cpus": cpus}
        pod = group["template"]["spec"]
        pod["volumes"] = [{"name": "echo", "configMap": {"name": "echo"}}]
        pod["containers"][0]["volumeMounts"] = [{"name": "echo", "mountPath": "/echo"}]
        pod["containers"][0]["env"] = [{"name": n, "value": v} for n, v in variables.items()]
    config = json.dumps({"applications": APPLICATIONS})
    return ray_object("RayService", name, serveConfigV2=config, rayClusterConfig=spec)


def apply(manifest: object) -> None:
    run(["kubectl", "apply", "-f", "-"], given=json.dumps(manifest))


def listed(kind: str) -> list[Any]:
    items: list[Any] = json.loads(run(["kubectl", "get", kind, "-o", "json"]))["items"]
    return items


def await_true(probe: Callable[[], object], pause: float = 1) -> None:
    deadline = time.monotonic() + 600
    while not probe():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting:\n{run(['kubectl', 'get', 'rayservices,pods'])}")
        time.sleep(pause)


def start_service() -> str:
    """Its address, once that answers."""
    code = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "echo"}}
    apply({**code, "data": {"echo.py": APPLICATION}})
    apply(service("echo"))
    made = next(ApiServer().watch("/api/v1/namespaces/default/services", "ray.io/serve"))
    url = f"http://{made['spec']['clusterIP']}:8000"
    await_true(lambda: answer(url, timeout=0.5), pause=0.1)
    return url


def delete_service() -> None:
    run(["kubectl", "delete", "rayservice", "echo"])
    run(["kubectl", "delete", "pods", "--all", "--grace-period=1"])
    await_true(lambda: len(listed("services")) == 1)


def first_answer(operators: list[Operator]) -> list[Figures]:
    figures = []
    # The first service reads the image from the disk, and does not count.
    for operator in [operators[0], *operators]:
        with operator.running():
            began = time.monotonic()
            start_service()
            figures.append({"Seconds from apply to the first answer": time.monotonic() - began})
            delete_service()
    return figures[1:]


def upgrade(operators: list[Operator]) -> list[Figures]:
    """The operator is killed once the new cluster's pods run, and is back 3 s later."""

    def count_pods(phase: str = "") -> int:
        return sum(phase in pod["status"]["phase"] for pod in listed("pods"))

    figures: list[Figures] = []
    for operator in operators:
        with contextlib.ExitStack() as running:
            running.enter_context(operator.running())
            with steady_load(start_service(), SLOW_SECONDS) as tally:
                apply(service("echo", version="2"))
                await_true(lambda: count_pods("Running") == 4)
                running.close()
                time.sleep(3)
                running.enter_context(operator.running())
                await_true(lambda: count_pods() == 2)
            delete_service()
        if tally.answers[-1] != "2":
            sys.exit("the new cluster never answered")
        print(*tally.failures, sep="\n", file=sys.stderr)
        figures.append({"Requests lost": len(tally.failures), "Answered": len(tally.answers)})
    return figures


class IdleHeads:
    """Plays the dashboard and the proxy of every head, and counts their requests."""

    def __init__(self) -> None:
        self.requests = 0
        application = {"status": "RUNNING", "deployed_app_config": APPLICATIONS[0]}
        proxies = {"node": {"status": "HEALTHY", "node_ip": NODE_ADDRESS}}
        self.details = json.dumps({"applications": {"echo": application}, "proxies": proxies})

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(EOFError, ConnectionError):
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
                await reader.readexactly(
                    int(head.partition("content-length:")[2].partition("\r")[0] or 0)
                )
                self.requests += 1
                text = (
                    f"HTTP/1.1 200 OK\r\nContent-Length: {len(self.details)}\r\n\r\n{self.details}"
                )
                writer.write(text.encode())

    async def listen(self) -> None:
        for port in (8265, 8000):
            server = await asyncio.start_server(self.serve, NODE_ADDRESS, port, backlog=4096)
        await server.serve_forever()


def api_requests() -> int:
    """The API server's own count for the kinds that an operator uses, without watches."""
    metrics = run(["kubectl", "get", "--raw", "/metrics"])
    kinds = "ray\\w+|pods|services|secrets|events|gateways|httproutes"
    pattern = rf'^apiserver_request_total\{{.*resource="(?:{kinds})".*verb="(?!WATCH).*\}} (\S+)'
    return sum(int(float(count)) for count in re.findall(pattern, metrics, re.M))


def idle(operators: list[Operator]) -> list[Figures]:
    (operator,) = operators
    api, heads = ApiServer(), IdleHeads()
    for work in (lambda: play_kubelets(api), play_name_server, lambda: asyncio.run(heads.listen())):
        threading.Thread(target=work, daemon=True).start()
    with operator.running():
        api.create_all(SERVICES, (service(f"s{n}", workers=0) for n in range(IDLE_SERVICES)))
        await_true(lambda: len(listed("services")) == 1 + 3 * IDLE_SERVICES, pause=5)
        time.sleep(SECONDS_TO_SETTLE)
        to_ray, to_api = heads.requests, api_requests()
        time.sleep(SECONDS_COUNTED)
        to_ray, to_api = heads.requests - to_ray, api_requests() - to_api
    return [{"Requests a minute": to_ray + to_api, "Of those, to the API server": to_api}]


SCENARIOS = {
    "start": Scenario("A head, a worker and one replica", first_answer, alone=False),
    "upgrade": Scenario("An upgrade under load", upgrade, alone=False),
    "idle": Scenario(f"{IDLE_SERVICES} idle services", idle, start=start_control_plane),
}

if __name__ == "__main__":
    contest(__doc__, SCENARIOS, lambda: run([TEST_CLUSTER, "up"]))
