"""Clusters that outlive a job."""

from __future__ import annotations

import contextlib
import os
import secrets
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from heliostat.program import Manifest, Target, command_error, manifest_input, to_flags
from heliostat.ray_client import disconnecting, token_variables

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from heliostat.options import ClusterOptions


@dataclass(frozen=True)
class Cluster:
    name: str
    target: Target = field(default=Target(), repr=False, compare=False)

    def manifest(self) -> dict[str, Any]:
        """Returns the RayCluster, with its status."""
        return dict(self.target.read("get", f"cluster/{self.name}"))

    @property
    def state(self) -> str:
        """One of starting, ready, suspending and suspended."""
        status = self.manifest().get("status", {})
        holding = {
            each["type"] for each in status.get("conditions", []) if each["status"] == "True"
        }
        for state in ("Suspending", "Suspended"):
            if f"RayCluster{state}" in holding:
                return state.lower()
        return "ready" if status.get("state") == "ready" else "starting"

    def delete(self) -> None:
        self.target.call("delete", "--ignore-not-found", f"cluster/{self.name}")

    @contextlib.contextmanager
    def connect(self) -> Iterator[str]:
        """Gives an address for `ray.init`, and meanwhile sets the variables for Ray's token."""
        words = ("--client", "--stop-with-stdin", f"cluster/{self.name}")
        with self.target.start("dashboard", *words) as relay:
            assert relay.stdout and relay.stderr
            # The program prints all that a client needs in one write.
            address, *variables = shlex.split(os.read(relay.stdout.fileno(), 65536).decode()) or [
                ""
            ]
            if not address:
                raise command_error(relay.stderr.read().decode(errors="replace"))
            try:
                with (
                    token_variables(dict(word.split("=", 1) for word in variables)),
                    disconnecting(),
                ):
                    yield address
            finally:
                relay.terminate()


def up(
    name: str,
    *,
    manifest: Manifest | None = None,
    context: str | None = None,
    namespace: str | None = None,
    **options: Unpack[ClusterOptions],
) -> Cluster:
    """Starts a cluster that stays until it is deleted, and returns once it is ready."""
    target = Target(context, namespace)
    source, given = manifest_input(manifest)
    target.call("up", name, *source, *to_flags(options), given=given)
    return Cluster(name, target)


@contextlib.contextmanager
def cluster(
    *,
    manifest: Manifest | None = None,
    context: str | None = None,
    namespace: str | None = None,
    **options: Unpack[ClusterOptions],
) -> Iterator[str]:
    """Starts a cluster, gives its address for `ray.init`, and deletes it when the block ends."""
    # If this process is killed, the cluster gives its pods up by itself.
    options.setdefault("idle_timeout", "30m")
    own = Cluster(f"notebook-{secrets.token_hex(3)}", Target(context, namespace))
    try:
        up(own.name, manifest=manifest, context=context, namespace=namespace, **options)
        with own.connect() as address:
            yield address
    finally:
        own.delete()


def list_clusters(
    selector: str | None = None, *, context: str | None = None, namespace: str | None = None
) -> list[Cluster]:
    target = Target(context, namespace)
    items = target.read("get", "clusters", *to_flags({"selector": selector}))["items"]
    return [Cluster(item["metadata"]["name"], target) for item in items]
