"""A driver that reports what fast start could have changed for it, on either target."""

import json
import re

from support.manifests import python

# The process table is the head's. A raylet has a relay for each agent that was forked.
REPORT = python("""
    import sys
    modules = sorted(sys.modules)
    import gc, json, os, ray, psutil
    def report():
        return {
            # Each shell sets `_` to the command that it last ran.
            "env": {name: value for name, value in os.environ.items() if name != "_"},
            "path": [folder for folder in sys.path + os.get_exec_path() if "heliostat" in folder],
            "collects": gc.isenabled() and gc.get_freeze_count() == 0,
        }
    ray.init()
    commands = [each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"])]
    print("REPORT", json.dumps({
        "driver": {**report(), "modules": modules},
        "task": ray.get(ray.remote(report).remote()),
        "forked agents": sum(words[1:2] == ["-IS"] for words in commands),
    }))
""")
# Generated names, addresses, IDs and ports differ between any two runs.
GENERATED = re.compile(r"report-[-\w]+|\d+(\.\d+){3}|[-0-9a-f]{32,}|\d{2,}")


def report_in(output):
    (line,) = [line for line in output.splitlines() if line.startswith("REPORT ")]
    return json.loads(line.removeprefix("REPORT "))


def without_generated_values(env):
    return {
        (name, "*" if name.endswith("_PID") else GENERATED.sub("*", value))
        for name, value in env.items()
    }


def check_only_the_start_differs(fast, plain):
    assert (fast.pop("forked agents"), plain.pop("forked agents")) == (2, 0)
    for process in fast:
        variables = [without_generated_values(each[process].pop("env")) for each in (fast, plain)]
        assert variables[0] == variables[1], variables[0] ^ variables[1]
    assert fast == plain, f"{fast} differs from {plain}"
