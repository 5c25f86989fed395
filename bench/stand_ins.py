"""Kubelets, Ray dashboards and a name server, for a cluster on which no pod runs.

Every pod is Ready at once, at the node's address. A driver is `sleep SECONDS`. After SIGUSR1, the
dashboards of jobs whose names begin with "hung" never answer. After SIGUSR2, all drivers have
ended. A driver that sleeps for over an hour has connected to Ray, so its dashboard also reports
nodes, tasks and a log.
"""

import asyncio
import concurrent.futures
import contextlib
import json
import os
import signal
import socket
import threading
import time
import traceback
from typing import Any

from kube_api import METADATA_ONLY, NODE_ADDRESS, PODS, ApiServer


def play_kubelets(api: ApiServer) -> None:
    running = {"running": {"startedAt": "2026-01-01T00:00:00Z"}}
    container = {"name": "ray", "ready": True, "restartCount": 0, "state": running}
    status = {
        "phase": "Running",
        "podIP": NODE_ADDRESS,
        "conditions": [{"type": "Ready", "status": "True"}],
        "containerStatuses": [{**container, "image": "ray", "imageID": "ray"}],
    }

    def start(name: str) -> None:
        """Until it works: a pod that stayed pending would count against the operator."""
        while True:
            try:
                return api.send("PATCH", f"{PODS}/{name}/status", {"status": status})
            except (Exception, SystemExit):
                time.sleep(1)

    started = set()
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        for pod in api.watch(PODS, "ray.io/cluster", METADATA_ONLY):
            if (name := pod["metadata"]["name"]) not in started:
                started.add(name)
                pool.submit(start, name)


def play_name_server() -> None:
    """Gives every name the node's address."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
        server.bind((NODE_ADDRESS, 53))
        record = bytes.fromhex("c00c 0001 0001 0000001e 0004") + socket.inet_aton(NODE_ADDRESS)
        while True:
            query, asker = server.recvfrom(512)
            question = query[12 : query.index(0, 12) + 5]
            answers = int(question.endswith(bytes.fromhex("0001 0001")))
            header = query[:2] + bytes.fromhex(f"8580 0001 000{answers} 0000 0000")
            server.sendto(header + question + record * answers, asker)


def summary_of_nodes() -> str:
    """Three nodes with eight workers each, in about as many bytes as Ray takes for them."""
    worker = {f"numberOfSomething{index}": index for index in range(20)} | {"workerId": "0" * 56}
    raylet: dict[str, object] = {
        "state": "ALIVE",
        "nodeManagerAddress": NODE_ADDRESS,
        "objectStoreUsedMemory": 1,
    }
    raylet |= {"resourcesTotal": {"objectStoreMemory": 2e8}, "coreWorkersStats": [worker] * 8}
    node = {"cpu": 50.0, "cpus": [1, 1], "mem": [2 << 30, 1 << 30], "cmdline": ["x" * 150] * 70}
    nodes = [{**node, "raylet": {**raylet, "nodeId": f"node{index}"}} for index in range(3)]
    return json.dumps({"data": {"summary": nodes}})


def list_of_tasks() -> str:
    task = {"name": "f", "type": "NORMAL_TASK", "state": "RUNNING", "runtime_env_info": "x" * 1500}
    tasks = [{**task, "task_id": str(index)} for index in range(3)]
    return json.dumps({"data": {"result": {"result": tasks, "num_after_truncation": 3}}})


class Dashboards:
    def __init__(self) -> None:
        self.jobs: dict[str, dict[str, Any]] = {}
        self.some_hang = False
        self.all_have_ended = False
        self.reports = {
            "/nodes": summary_of_nodes(),
            "/api/v0/tasks": list_of_tasks(),
            "/api/v0/placement_groups": json.dumps({"data": {"result": {"result": []}}}),
            "/api/cluster_status": json.dumps({"data": {"clusterStatus": "x" * 700}}),
            "/api/v0/logs/file": "started\n",
        }

    def answer(self, method: str, path: str, body: bytes) -> tuple[int, object]:
        now = int(time.time() * 1000)
        if path == "/api/version":
            return 200, {"version": "4", "ray_version": "2.54.0", "session_name": "session"}
        if report := self.reports.get(path.partition("?")[0]):
            return 200, report
        if (method, path) == ("POST", "/api/jobs/"):
            request = json.loads(body)
            name = request["submission_id"]
            self.jobs.setdefault(name, {**request, "type": "SUBMISSION", "start_time": now})
            return 200, {"job_id": name, "submission_id": name}
        job = self.jobs.get(name := path.removeprefix("/api/jobs/"))
        if not job:
            return 404, f"Job {name} does not exist"
        end = job["start_time"] + int(job["entrypoint"].split()[1]) * 1000
        if end - job["start_time"] > 3_600_000:
            job |= {"job_id": "02000000", "driver_node_id": "node0"}
        if now < end and not self.all_have_ended:
            return 200, {**job, "status": "RUNNING", "message": "Job is currently running."}
        verdict = {"status": "SUCCEEDED", "message": "Job finished successfully."}
        return 200, {**job, **verdict, "end_time": min(end, now), "driver_exit_code": 0}

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(EOFError, ConnectionError):
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                method, path, _ = head.split(" ", 2)
                length = head.lower().partition("content-length:")[2].partition("\r")[0]
                body = await reader.readexactly(int(length or 0))
                if self.some_hang and path.startswith("/api/jobs/hung"):
                    await reader.read()
                    return
                code, value = self.answer(method, path, body)
                text = value if isinstance(value, str) else json.dumps(value)
                writer.write(
                    f"HTTP/1.1 {code} -\r\nContent-Length: {len(text)}\r\n\r\n".encode()
                    + text.encode()
                )


def die(failure: threading.ExceptHookArgs) -> None:
    traceback.print_exception(failure.exc_value)
    os._exit(1)


async def main() -> None:
    threading.excepthook = die
    threading.Thread(target=play_kubelets, args=(ApiServer(),), daemon=True).start()
    threading.Thread(target=play_name_server, daemon=True).start()
    dashboards = Dashboards()
    for number, switch in ((signal.SIGUSR1, "some_hang"), (signal.SIGUSR2, "all_have_ended")):
        asyncio.get_running_loop().add_signal_handler(number, setattr, dashboards, switch, True)
    server = await asyncio.start_server(dashboards.serve, NODE_ADDRESS, 8265, backlog=4096)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
