"""Ray tasks of flytekit."""

import datetime
import functools
import importlib
import math
import os
import sys
import tempfile
import threading
from pathlib import Path
from types import ModuleType
from typing import Any

from flyteidl.core.errors_pb2 import ContainerError, ErrorDocument
from flyteidl.core.literals_pb2 import LiteralMap as LiteralMapMessage
from flytekit import FlyteContextManager, ImageSpec
from flytekit.configuration import ImageConfig, SerializationSettings
from flytekit.core.type_engine import TypeEngine
from flytekit.models.literals import LiteralMap

from heliostat import switch
from heliostat.attempt import Attempt, Failure
from heliostat.errors import HeliostatError
from heliostat.project import anchor_paths, root_of
from heliostat.ray_job import Json, TaskPod

RESOURCES = {
    "cpu": "cpu",
    "mem": "memory",
    "gpu": "nvidia.com/gpu",
    "ephemeral_storage": "ephemeral-storage",
}
DRIVER_MARK = "HELIOSTAT_FLYTE_DRIVER"
this_thread = threading.local()


def amounts(resources: Any) -> Json:
    given = {name: getattr(resources, field) for field, name in RESOURCES.items()}
    return {name: str(amount) for name, amount in given.items() if amount is not None}


def describe_pod(task: Any, number: int) -> TaskPod:
    env = {
        **{f"FLYTE_INTERNAL_EXECUTION_{part}": "local" for part in ("ID", "PROJECT", "DOMAIN")},
        **{f"FLYTE_INTERNAL_TASK_{part}": "local" for part in ("PROJECT", "DOMAIN", "VERSION")},
        "FLYTE_INTERNAL_TASK_NAME": task.name,
        "FLYTE_ATTEMPT_NUMBER": str(number),
        "FLYTE_FAIL_ON_ERROR": "true",
        DRIVER_MARK: "1",
        **(task.environment or {}),
    }
    image = task.container_image or "flytekit"
    if isinstance(image, ImageSpec):
        # Its full name would take a registry, or a build.
        env["_F_IMG_ID"], image = image.id, image.name
    pod = TaskPod(image, amounts(task.resources.requests), amounts(task.resources.limits), env)
    if template := task.pod_template:
        client = importlib.import_module("kubernetes.client").ApiClient()
        metadata = {"labels": template.labels, "annotations": template.annotations}
        spec = client.sanitize_for_serialization(template.pod_spec)
        pod.template = {"metadata": metadata, "podSpec": spec}
        pod.primary_container = template.primary_container_name
    return pod


def describe_attempt(task: Any, ctx: Any, folder: Path, number: int) -> Attempt:
    settings = SerializationSettings(ImageConfig())
    places = {
        "{{.input}}": folder / "inputs.pb",
        "{{.outputPrefix}}": folder / str(number),
        "{{.rawOutputDataPrefix}}": ctx.file_access.raw_output_prefix,
        "{{.checkpointOutputPrefix}}": folder / f"checkpoint-{number}",
        "{{.prevCheckpointPrefix}}": folder / f"checkpoint-{number - 1}",
    }
    if not os.path.exists(places["{{.prevCheckpointPrefix}}"]):
        places["{{.prevCheckpointPrefix}}"] = ""
    words = [str(places.get(word, word)) for word in task.get_default_command(settings)]
    file = getattr(sys.modules.get(task.task_function.__module__), "__file__", None)
    if not file or "task-module" not in words:
        raise HeliostatError(f"task {task.name} must be at the top level of a Python file")
    timeout = task.metadata.timeout or datetime.timedelta()
    return Attempt(
        task.name,
        task.task_config,
        task.get_custom(settings),
        describe_pod(task, number),
        ["python", "-m", "flytekit.bin.entrypoint", *words],
        root_of(Path(file).resolve(), words[words.index("task-module") + 1]),
        math.ceil(timeout.total_seconds()),
        task.task_config.excludes_working_dir,
    )


def run_attempt(task: Any, ctx: Any, folder: Path, number: int) -> Any:
    """Gives the outputs, or a Failure."""
    attempt = describe_attempt(task, ctx, folder, number)
    attempt.start(folder)
    try:
        attempt.process.wait()
    finally:
        attempt.finish()
    error, outputs = folder / f"{number}/error.pb", folder / f"{number}/outputs.pb"
    if error.exists():
        report = ErrorDocument.FromString(error.read_bytes()).error
        message = f"task {task.name} failed in job {attempt.name}:\n{report.message}"
        return Failure(message, may_be_retried=report.kind == ContainerError.RECOVERABLE)
    if outputs.exists():
        return LiteralMap.from_flyte_idl(LiteralMapMessage.FromString(outputs.read_bytes()))
    return attempt.failure()


def run_on_cluster(task: Any, ctx: Any, inputs: Any) -> Any:
    this_thread.has_run = True
    message = inputs.to_flyte_idl()
    anchor_paths(message)
    with tempfile.TemporaryDirectory(prefix="heliostat-task-") as name:
        folder = Path(name)
        (folder / "inputs.pb").write_bytes(message.SerializeToString())
        for number in range(task.metadata.retries + 1):
            if number:
                switch.say(f"retrying task {task.name}, {number} of {task.metadata.retries}")
            outcome = run_attempt(task, ctx, folder, number)
            if not isinstance(outcome, Failure):
                return outcome
            if not outcome.may_be_retried:
                break
    raise HeliostatError(outcome.message)


def accept_excludes(config: Any) -> None:
    """One prerelease had `excludes_working_dir`, and workflows written for it still pass it."""
    stock = config.__init__

    @functools.wraps(stock)
    def initialize(self: Any, *args: Any, excludes_working_dir: Any = None, **named: Any) -> None:
        stock(self, *args, **named)
        self.excludes_working_dir = list(excludes_working_dir or [])
        if excludes_working_dir is not None and not switch.in_task_pod():
            switch.say("excludes_working_dir works only where Heliostat's package is installed")

    config.__init__ = initialize


def adapt(plugin: ModuleType) -> None:
    task_class = plugin.RayFunctionTask
    hindrance = switch.check_hook_points(
        "flytekit",
        "1.16",
        lambda: {
            task_class.local_execute: {"ctx", "kwargs"},
            task_class.sandbox_execute: {"ctx", "input_literal_map"},
            task_class.execute: {"kwargs"},
            task_class.get_default_command: {"settings"},
            task_class.get_custom: {"settings"},
        },
    )
    accept_excludes(plugin.RayJobConfig)
    guard(task_class, hindrance or "flytekit has taken a path that Heliostat does not know")
    if not hindrance:
        hook(task_class)


def guard(task_class: Any, reason: str) -> None:
    stock = task_class.pre_execute

    def pre_execute(self: Any, user_params: Any) -> Any:
        if DRIVER_MARK not in os.environ:
            switch.allow_in_process(self.name, reason)
            return stock(self, user_params)
        # The job has its working dir already, and the plugin would upload another.
        importlib.import_module("ray").init(ignore_reinit_error=True)
        return user_params

    task_class.pre_execute = pre_execute


def hook(task_class: Any) -> None:
    local, sandbox, bare = task_class.local_execute, task_class.sandbox_execute, task_class.execute

    def local_execute(self: Any, ctx: Any, /, **kwargs: Any) -> Any:
        this_thread.has_run = False
        outputs = local(self, ctx, **kwargs)
        if switch.is_ours() and not this_thread.has_run:
            switch.say(f"task {self.name} is in Flyte's cache; --overwrite-cache runs it again")
        return outputs

    def sandbox_execute(self: Any, ctx: Any, input_literal_map: Any) -> Any:
        return (run_on_cluster if switch.is_ours() else sandbox)(self, ctx, input_literal_map)

    def execute(self: Any, /, **kwargs: Any) -> Any:
        """`map_task` calls this for each element."""
        if not switch.is_ours():
            return bare(self, **kwargs)
        ctx = FlyteContextManager.current_context()
        promises = self.local_execute(ctx, **kwargs)
        types = list(self.python_interface.outputs.values())
        values = tuple(
            TypeEngine.to_python_value(ctx, promise.val, kind)
            for promise, kind in zip(
                promises if isinstance(promises, tuple) else [promises], types, strict=False
            )
        )
        return values[0] if len(values) == 1 else values or None

    task_class.local_execute = local_execute
    task_class.sandbox_execute = sandbox_execute
    task_class.execute = execute
