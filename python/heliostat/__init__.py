"""Runs Ray jobs through the `heliostat` program, on this machine or on Kubernetes.

Installing this package also makes Flyte's Ray tasks run through Heliostat.
"""

# heliostat.pth imports this module in every interpreter, so the SDK is imported on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from heliostat.clusters import Cluster, cluster, list_clusters, up
    from heliostat.errors import CommandError, HeliostatError, JobFailedError, WaitTimeoutError
    from heliostat.jobs import Explanation, Job, get_job, list_jobs
    from heliostat.metrics import report
    from heliostat.starting import Sweep, run, sweep

__all__ = [
    "Cluster",
    "CommandError",
    "Explanation",
    "HeliostatError",
    "Job",
    "JobFailedError",
    "Sweep",
    "WaitTimeoutError",
    "cluster",
    "get_job",
    "list_clusters",
    "list_jobs",
    "report",
    "run",
    "sweep",
    "up",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module in ("errors", "metrics", "jobs", "starting", "clusters") * (name in __all__):
            if found := getattr(import_module(f"heliostat.{module}"), name, None):
                return found
        raise AttributeError(f"module 'heliostat' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
