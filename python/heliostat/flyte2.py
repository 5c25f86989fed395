"""Ray tasks of Flyte 2."""

import asyncio
import contextvars
import dataclasses
import datetime
import importlib
import json
import math
import sys
import tempfile
from pathlib import Path
from types import ModuleType
from typing import Any

import flyte
from google.protobuf.json_format import MessageToDict

from heliostat import switch
from heliostat.attempt import Attempt
from heliostat.errors import HeliostatError
from heliostat.project import anchor_paths, module_name, root_of
from heliostat.ray_job import Json, TaskPod

CONTROLLER = "flyte._internal.controllers._local_controller"
CONVERT = "flyte._internal.runtime.convert"
RESOURCES = {"CPU": "cpu", "MEMORY": "memory", "GPU": "nvidia.com/gpu"}
has_run = contextvars.ContextVar("has_run", default=False)


def describe_pod(task: Any) -> TaskPod:
    stated = importlib.import_module("flyte.extend").get_proto_resources(task.resources)
    resources = MessageToDict(stated) if stated else {}

    def amounts(kind: str) -> Json:
        entries = resources.get(kind, [])
        return {RESOURCES[one["name"]]: one["value"] for one in entries if one["name"] in RESOURCES}

    env = {f"FLYTE_INTERNAL_EXECUTION_{part}": "local" for part in ("PROJECT", "DOMAIN")}
    env |= {"RAY_COLOR_PREFIX": "0", "RAY_DATA_DISABLE_PROGRESS_BARS": "1", **(task.env_vars or {})}
    image = task.image if isinstance(task.image, str) else getattr(task.image, "name", None)
    pod = TaskPod(image or "flyte", amounts("requests"), amounts("limits"), env)
    if isinstance(task.pod_template, flyte.PodTemplate):
        pod.template = MessageToDict(task.pod_template.to_k8s_pod())
        pod.primary_container = task.pod_template.primary_container_name
    elif task.pod_template:
        switch.say(f"task {task.name}: pod_template names one on a cluster, and is ignored")
    return pod


def seconds_allowed(timeout: Any) -> int:
    limit = getattr(timeout, "max_runtime", timeout) or 0
    return math.ceil(limit.total_seconds() if isinstance(limit, datetime.timedelta) else limit)


def describe_attempt(task: Any, folder: Path, call: Json) -> Attempt:
    """Writes into `folder` what flyte2_driver reads."""
    source = sys.modules.get(task.func.__module__)
    name = next((key for key, value in vars(source or flyte).items() if value is task), None)
    if source is None or not getattr(source, "__file__", None):
        raise HeliostatError(f"task {task.name} must be at the top level of a Python file")
    file = Path(str(source.__file__)).resolve()
    is_by_path = str(file.with_suffix("")).endswith("/" + source.__name__.replace(".", "/"))
    module = source.__name__ if is_by_path else module_name(file)

    inputs = call["inputs"].proto_inputs
    anchor_paths(inputs)
    (folder / "inputs.pb").write_bytes(inputs.SerializeToString())
    checkpoints = call.get("checkpoint_paths")
    order = {
        "module": module,
        "task": name or task.func.__name__,
        "action": {part: getattr(call["action"], part) for part in ("name", "run_name")},
        "raw_data_path": call["raw_data_path"].path,
        "checkpoint_paths": checkpoints and dataclasses.asdict(checkpoints),
        **{key: str(call[key]) for key in ("version", "output_path", "run_base_dir")},
    }
    (folder / "order.json").write_text(json.dumps(order))
    return Attempt(
        task.name,
        task.plugin_config,
        task.custom_config(None),
        describe_pod(task),
        ["python", "-m", "heliostat.flyte2_driver", str(folder)],
        root_of(file, module),
        seconds_allowed(task.timeout),
    )


async def run_on_cluster(task: Any, call: Json) -> tuple[Any, Any]:
    """Gives the outputs or the error, as Flyte's own dispatch does. Flyte does the retrying."""
    has_run.set(True)
    convert = importlib.import_module(CONVERT)
    execution = importlib.import_module("flyteidl2.core.execution_pb2").ExecutionError
    with tempfile.TemporaryDirectory(prefix="heliostat-task-") as name:
        folder = Path(name)
        attempt = describe_attempt(task, folder, call)
        attempt.start(folder)
        try:
            # Not on a thread, which Python would wait for before it exits.
            while attempt.process.poll() is None:
                await asyncio.sleep(0.05)
        finally:
            attempt.finish()
        if (outputs := folder / "outputs.pb").exists():
            message = importlib.import_module("flyteidl2.task.common_pb2").Outputs
            return convert.Outputs(message.FromString(outputs.read_bytes())), None
        for file, may_be_retried in (("recoverable.pb", True), ("fatal.pb", False)):
            if (folder / file).exists():
                error = execution.FromString((folder / file).read_bytes())
                return None, convert.Error(error, may_be_retried)
    failure = attempt.failure()
    code = "TaskTimeoutError" if failure.timed_out else "RayJobFailed"
    error = execution(kind=execution.USER, code=code, message=failure.message)
    return None, convert.Error(error, failure.may_be_retried)


def adapt(plugin: ModuleType) -> None:
    if switch.in_task_pod():
        return
    task_class = plugin.RayFunctionTask
    dispatch = {
        "task",
        "action",
        "inputs",
        "raw_data_path",
        "version",
        "output_path",
        "run_base_dir",
    }

    def points() -> dict[Any, set[str]]:
        controller = importlib.import_module(CONTROLLER)
        runner = importlib.import_module("flyte._internal.runtime.taskrunner")
        return {
            controller.direct_dispatch: dispatch,
            controller.LocalController.submit: {"_task"},
            runner.convert_and_run: dispatch | {"controller", "checkpoint_paths"},
            importlib.import_module(CONVERT).Error: {"err", "recoverable"},
        }

    hindrance = switch.check_hook_points("flyte", "2.12", points)
    guard(task_class, hindrance or "it was not started by a local `flyte.run`")
    if not hindrance:
        hook(task_class, importlib.import_module(CONTROLLER))


def guard(task_class: Any, reason: str) -> None:
    stock_pre, stock_forward = task_class.pre, task_class.forward

    async def pre(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        switch.allow_in_process(self.name, reason)
        return await stock_pre(self, *args, **kwargs)

    def forward(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        switch.allow_in_process(self.name, "it was called as a function, and not by `flyte.run`")
        return stock_forward(self, *args, **kwargs)

    task_class.pre, task_class.forward = pre, forward


def hook(task_class: Any, controller: Any) -> None:
    stock_dispatch, stock_submit = controller.direct_dispatch, controller.LocalController.submit

    def is_ours(task: Any) -> bool:
        return isinstance(task, task_class) and switch.is_ours()

    async def direct_dispatch(task: Any, **call: Any) -> Any:
        return await (run_on_cluster(task, call) if is_ours(task) else stock_dispatch(task, **call))

    async def submit(self: Any, _task: Any, /, *args: Any, **kwargs: Any) -> Any:
        has_run.set(False)
        result = await stock_submit(self, _task, *args, **kwargs)
        if is_ours(_task) and not has_run.get():
            switch.say(f"task {_task.name} is in Flyte's cache")
        return result

    controller.direct_dispatch, controller.LocalController.submit = direct_dispatch, submit
