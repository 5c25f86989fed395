"""Many readers of `heliostat serve`, over many suspended clusters in the local backend."""

import argparse
import asyncio
import os
import random
import statistics
import subprocess
import tempfile
import time
from typing import Any

import aiohttp

from measure import HELIOSTAT, begin_offline, peak_megabytes
from turns import Figures, Turns

CLUSTERS = 1000
READERS = 200
V1 = "/apis/v1/namespaces/default"
V2 = "/apis/ray.io/v1/namespaces/default/rayclusters"


async def call(session: aiohttp.ClientSession, method: str, path: str, body: object = None) -> Any:
    async with session.request(method, path, json=body, raise_for_status=True) as reply:
        return await reply.json()


async def fill(session: aiohttp.ClientSession) -> None:
    """One cluster is made through v1, and the rest are its copies, which start no pods."""
    owner = {"namespace": "default", "user": "bench", "version": "2.54.0"}
    template = {**owner, "name": "small", "cpu": 1, "memory": 2}
    await call(session, "POST", f"{V1}/compute_templates", template)
    group = {"computeTemplate": "small", "rayStartParams": {"num-cpus": "1"}}
    workers = [{**group, "groupName": "workers", "maxReplicas": 3}]
    spec = {"headGroupSpec": group, "workerGroupSpec": workers}
    await call(session, "POST", f"{V1}/clusters", {**owner, "name": "model", "clusterSpec": spec})
    model = await call(session, "GET", f"{V2}/model")
    await call(session, "DELETE", f"{V2}/model")
    model["spec"]["suspend"] = True
    for number in range(CLUSTERS):
        model["metadata"] = {"name": f"cluster-{number}", "labels": model["metadata"]["labels"]}
        await call(session, "POST", V2, model)


async def read(session: aiohttp.ClientSession, paths: list[str], rounds: int) -> Figures:
    """Each reader asks `rounds` times, one after the other. Any error ends the run."""
    times: list[float] = []

    async def reader() -> None:
        for path in random.choices(paths, k=rounds):
            asked = time.monotonic()
            async with session.get(path, raise_for_status=True) as reply:
                await reply.read()
            times.append(time.monotonic() - asked)

    began = time.monotonic()
    await asyncio.gather(*(reader() for _ in range(READERS)))
    rate = len(times) / (time.monotonic() - began)
    p99 = statistics.quantiles(times, n=100)[-1]
    return {"Requests a second": rate, "Seconds, p99": p99}


async def measure(url: str, flags: argparse.Namespace) -> None:
    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as session:
        await fill(session)
        if len((await call(session, "GET", f"{V1}/clusters"))["clusters"]) != CLUSTERS:
            raise SystemExit("the list is not whole")
        each = [f"{V1}/clusters/cluster-{number}" for number in range(CLUSTERS)]
        turns = Turns(f"{READERS} readers of {CLUSTERS:,} clusters", flags.record)
        for _ in range(flags.runs):
            turns.add(
                {
                    "one cluster": await read(session, each, 30),
                    "a page of 100": await read(session, [f"{V1}/clusters?limit=100"], 3),
                    "all of them": await read(session, [f"{V1}/clusters"], 3),
                }
            )
        turns.report(baselines=[])


def main() -> None:
    flags = begin_offline(__doc__)
    command = [HELIOSTAT, "serve", "--listen=127.0.0.1:0", "--auth=none"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        env = {**os.environ, "HELIOSTAT_HOME": home}
        with subprocess.Popen(
            command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout
                asyncio.run(measure(server.stdout.readline().strip(), flags))
                print(f"  the server's peak memory: {peak_megabytes(server.pid):.1f} MB")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
