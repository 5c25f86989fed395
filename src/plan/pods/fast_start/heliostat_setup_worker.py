"""Puts a worker into its runtime env without importing Ray, which the worker does again anyway.

This script takes the arguments of Ray's setup_worker.py, and runs that for all but the simple case.
Its name must end in setup_worker.py, by which a raylet skips it when there is no runtime env.
"""

import importlib.util
import json
import os
import runpy
import shlex
import sys

CONTEXT_FLAG = "--serialized-runtime-env-context="
PYTHON_FLAG = "--language=PYTHON"
PLAIN_FIELDS = {"command_prefix", "env_vars", "py_executable"}


def main() -> None:
    texts = [word.removeprefix(CONTEXT_FLAG) for word in sys.argv if word.startswith(CONTEXT_FLAG)]
    context = json.loads(texts[-1]) if texts else {}
    given = {field for field, value in context.items() if value}
    variables = context.get("env_vars") or {}
    # Ray expands `$` in variables by its own rules, so leave those to Ray's script.
    is_plain = given <= PLAIN_FIELDS and "$" not in "".join(variables.values())
    if PYTHON_FLAG in sys.argv and is_plain and sys.platform == "linux":
        own = [w for w in sys.argv[1:] if w != PYTHON_FLAG and not w.startswith(CONTEXT_FLAG)]
        python = context.get("py_executable") or sys.executable
        script = [*(context.get("command_prefix") or []), "exec", python, shlex.join(own)]
        os.environ.update(variables)
        os.execvp("bash", ["bash", "-c", " ".join(script)])

    ray = importlib.util.find_spec("ray")
    assert ray and ray.origin
    script_path = os.path.join(os.path.dirname(ray.origin), "_private/workers/setup_worker.py")
    runpy.run_path(script_path, run_name="__main__")


if __name__ == "__main__":
    main()
