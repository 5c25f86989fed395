"""The `ray` command of a pod that shares the machine's network and process table.

Usage: heliostat_loopback.py FOLDER AGENT_PORT GCS_PORT DASHBOARD_PORT CLIENT_PORT ARG...

`ray start` is kept to the loopback address, the given ports and a folder of its own. `ray stop`
does nothing, since it would end all of the user's Ray processes.
"""

from __future__ import annotations

import importlib
import sys
from typing import Any

LOOPBACK = "127.0.0.1"
ANY_PORT = [
    "--min-worker-port=0",
    "--max-worker-port=0",
    "--node-manager-port=0",
    "--object-manager-port=0",
    "--dashboard-agent-grpc-port=0",
    "--runtime-env-agent-port=0",
    "--metrics-export-port=0",
]


def subcommand(words: list[str]) -> str:
    for before, word in zip(["", *words], words):
        if not word.startswith("-") and before not in ("--logging-level", "--logging-format"):
            return word
    return ""


def private(module: str, name: str) -> Any:
    """Imports a private module of Ray, and exits with advice if the module lacks `name`."""
    found = importlib.import_module(module)
    if not hasattr(found, name):
        sys.exit(f"this Ray has no {module}.{name}, so its workers need --isolation namespaces")
    return found


def allow_worker(folder: str) -> None:
    """Patches Ray so that a worker can start on loopback, in a folder apart from the head's."""
    private("ray._private.ray_constants", "ENABLE_RAY_CLUSTER").ENABLE_RAY_CLUSTER = True
    services = private("ray._private.services", "get_node_ip_address")
    services.get_node_ip_address = lambda *_address: LOOPBACK
    node = private("ray._private.node", "Node").Node
    make_node = node.__init__

    def make_node_in_folder(self: Any, params: Any, *rest: Any, **options: Any) -> None:
        params.temp_dir = folder
        make_node(self, params, *rest, **options)

    node.__init__ = make_node_in_folder


def skip_cloud_detection() -> None:
    """Stops the head from querying cloud metadata, which it does even with usage stats off."""
    try:
        usage: Any = importlib.import_module("ray._common.usage.usage_lib")
    except ImportError:
        return
    usage.get_cloud_from_metadata_requests = lambda: "unknown"


def main() -> None:
    folder, agent, gcs, dashboard, client, *words = sys.argv[1:]
    if subcommand(words) == "stop":
        print("heliostat: `ray stop` does nothing under isolation none", file=sys.stderr)
        return
    if subcommand(words) == "start":
        importlib.import_module("heliostat_fast_start").prepare()
        # The last value of a repeated flag wins, so these override the manifest's.
        words += [f"--node-ip-address={LOOPBACK}", f"--dashboard-agent-listen-port={agent}"]
        words += ANY_PORT
        if "--head" in words:
            words += [f"--port={gcs}", f"--ray-client-server-port={client}", f"--temp-dir={folder}"]
            words += [f"--dashboard-host={LOOPBACK}", f"--dashboard-port={dashboard}"]
            skip_cloud_detection()
        else:
            words += [f"--address={LOOPBACK}:{gcs}"]
            allow_worker(folder)
    sys.argv = ["ray", *words]
    importlib.import_module("ray.scripts.scripts").main()


if __name__ == "__main__":
    main()
