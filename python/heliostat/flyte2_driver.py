"""Runs one Flyte 2 task on the head. Flyte's own entrypoint would dial a back end."""

import asyncio
import importlib
import json
import sys
from pathlib import Path

import flyte
import ray
from flyte._internal.runtime.convert import Inputs
from flyte._internal.runtime.taskrunner import convert_and_run
from flyte.models import ActionID, CheckpointPaths, RawDataPath
from flyteidl2.task import common_pb2


def main(folder: Path) -> int:
    order = json.loads((folder / "order.json").read_text())
    flyte.init(root_dir=Path.cwd())
    # Before the plugin does, which would upload a second working dir.
    ray.init()
    outputs, error = asyncio.run(
        convert_and_run(
            task=getattr(importlib.import_module(order["module"]), order["task"]),
            inputs=Inputs(common_pb2.Inputs.FromString((folder / "inputs.pb").read_bytes())),
            action=ActionID(**order["action"]),
            controller=None,
            raw_data_path=RawDataPath(path=order["raw_data_path"]),
            checkpoint_paths=order["checkpoint_paths"]
            and CheckpointPaths(**order["checkpoint_paths"]),
            **{key: order[key] for key in ("version", "output_path", "run_base_dir")},
        )
    )
    if error:
        name = "recoverable.pb" if error.recoverable else "fatal.pb"
        (folder / name).write_bytes(error.err.SerializeToString())
        return 1
    message = outputs.proto_outputs if outputs else common_pb2.Outputs()
    (folder / "outputs.pb").write_bytes(message.SerializeToString())
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
