"""The exceptions of the SDK and of the Flyte hook."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from heliostat.jobs import Explanation, Job


class HeliostatError(RuntimeError):
    """Work could not be run on a cluster, or failed there."""


class CommandError(HeliostatError):
    """The `heliostat` program refused a request. The message is what the program said."""


class WaitTimeoutError(HeliostatError, TimeoutError):
    """A job had not ended when the wait for it ran out. The job goes on."""


class JobFailedError(HeliostatError):
    """A job ended without success: it failed, or was stopped or deleted."""

    def __init__(self, job: Job, explanation: Explanation) -> None:
        super().__init__(job, explanation)
        self.job = job
        self.explanation = explanation
        self.exit_code = explanation.exit_code
        self.cause = explanation.cause
        self.remedy = explanation.remedy

    def __str__(self) -> str:
        return f"job {self.job.name} {self.explanation}"
