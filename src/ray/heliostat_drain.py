"""Moves clients off the Serve proxies of this cluster without losing a request.

Heliostat submits this as a Ray job. A change of a Service's endpoints moves only new connections,
so each proxy is made to close a connection after its next response.

With a Unix time as its argument, the job ends once that time has passed and the proxies are idle.
Without one it ends at once, and the proxies go back to normal after some minutes.

Ray has no public interface for this. If the private ones have changed, the job fails and says so.
"""

from __future__ import annotations

import asyncio
import gc
import sys
import time
from typing import Any

import ray

QUIET_SECONDS = 2
REBALANCE_SECONDS = 600
PROBE_PATHS = ("/-/healthz", "/-/routes")


def close_connections(actor: Any, seconds: float) -> None:
    """Runs in a proxy, and adds `Connection: close` to its responses for this long."""
    proxy = actor.http_proxy
    is_patched = hasattr(proxy, "closes_until")
    proxy.closes_until = time.monotonic() + seconds
    if is_patched:
        return
    proxy.last_request = time.monotonic()
    handle = type(proxy).__call__

    async def handle_and_close(self: Any, scope: Any, receive: Any, send: Any) -> None:
        async def send_and_close(message: dict[str, Any]) -> None:
            if message["type"] == "http.response.start" and time.monotonic() < self.closes_until:
                headers = [*message.get("headers", []), (b"connection", b"close")]
                message = {**message, "headers": headers}
            await send(message)

        if not scope.get("path", "").endswith(PROBE_PATHS):
            self.last_request = time.monotonic()
        await handle(self, scope, receive, send_and_close)

    type(proxy).__call__ = handle_and_close


def instances(module: str, name: str) -> list[Any]:
    """Ray keeps no reference to its servers where they could be looked up."""
    kind = getattr(sys.modules[module], name)
    return [each for each in gc.get_objects() if issubclass(type(each), kind)]


def stop_grpc(actor: Any) -> None:
    """Runs in a proxy. gRPC tells its clients to reconnect, and lets their calls finish."""
    if getattr(actor, "grpc_proxy", None):
        for server in instances("grpc.aio", "Server"):
            actor.stopping_grpc = asyncio.ensure_future(server.stop(grace=24 * 3600))


def close_if_idle(actor: Any) -> bool:
    """Runs in a proxy. Returns whether it has no request, and no connection to bring one."""
    proxies = [actor.http_proxy, getattr(actor, "grpc_proxy", None)]
    if any(proxy._ongoing_requests for proxy in proxies if proxy):
        return False
    if time.monotonic() < actor.http_proxy.last_request + QUIET_SECONDS:
        return False
    for server in instances("uvicorn", "Server"):
        for connection in list(server.server_state.connections):
            connection.shutdown()
    return True


def in_each_proxy(function: Any, *arguments: Any) -> list[Any]:
    """Leaves out a proxy that Serve has ended meanwhile."""
    results = []
    for actor in ray.util.list_named_actors(all_namespaces=True):
        if actor["namespace"] != "serve" or "SERVE_PROXY_ACTOR" not in actor["name"]:
            continue
        try:
            proxy = ray.get_actor(actor["name"], namespace="serve")
            results.append(ray.get(proxy.__ray_call__.remote(function, *arguments)))
        except (ValueError, ray.exceptions.RayActorError):
            continue
    return results


def drain(until: float) -> None:
    in_each_proxy(close_connections, float("inf"))
    time.sleep(max(0, until - time.time()))
    in_each_proxy(stop_grpc)
    while True:
        # Serve may have started another proxy.
        in_each_proxy(close_connections, float("inf"))
        if all(in_each_proxy(close_if_idle)):
            return
        time.sleep(0.25)


if __name__ == "__main__":
    ray.init(log_to_driver=False)
    if len(sys.argv) > 1:
        drain(float(sys.argv[1]))
    else:
        in_each_proxy(close_connections, REBALANCE_SECONDS)
