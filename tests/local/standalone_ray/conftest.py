import contextlib
import os
import tempfile
from pathlib import Path

import pytest

from support.cli import eventually
from support.failure_report import last_lines, shown_on_failure
from support.machine import leaving_no_process
from support.standalone_ray import Dashboard, ray_node, submit

# Nodes that share /tmp/ray delete each other's copies of a job's code.
WITH_OWN_FOLDER = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /tmp/ray && exec "$@"']


@pytest.fixture(scope="package", autouse=True)
def nodes():
    """Starts a head and two workers. Yields each node's own /tmp/ray, the head's first."""
    dashboard = Dashboard()
    os.makedirs("/tmp/ray", exist_ok=True)
    with contextlib.ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folders = [root / name for name in ("head", "first-worker", "second-worker")]
        stack.enter_context(shown_on_failure("Ray's output", lambda: last_lines(root / "log")))
        stack.enter_context(leaving_no_process())
        running = []

        def start(folder, *role):
            folder.mkdir()
            command = [*WITH_OWN_FOLDER, folder, "ray"]
            running.append(stack.enter_context(ray_node(command, role, root / "log")))

        def count_nodes():
            assert all(node.poll() is None for node in running)
            with contextlib.suppress(OSError):
                return dashboard("GET", "/api/v0/nodes")["data"]["result"]["total"]

        start(folders[0], "--head")
        eventually(count_nodes)
        for folder in folders[1:]:
            start(folder, "--address=10.77.0.1:6379", "--dashboard-agent-listen-port=0")
        eventually(lambda: count_nodes() == len(folders))
        # The dashboard answers well before the agent that runs jobs is up.
        submit("--connect-timeout=2m", "--", "true")
        yield folders
