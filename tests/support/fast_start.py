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
# Generated names, addresses, IDs, ports and PIDs differ between any two runs.
OF_ONE_RUN = re.compile(r'report-[-\w]+|\d+(\.\d+){3}|[-0-9a-f]{32,}|\d{2,}|(?<=_PID": ")\d')


def report_in(output):
    (line,) = [line for line in output.splitlines() if line.startswith("REPORT ")]
    return json.loads(OF_ONE_RUN.sub("*", line.removeprefix("REPORT ")))


def check_only_the_start_differs(fast, plain):
    assert (fast.pop("forked agents"), plain.pop("forked agents")) == (2, 0)
    # Ray 2.9 and 2.24 set this variable during each call to the job's supervisor. Those calls
    # overlap, so a driver inherits it only sometimes, however Ray was started.
    for report in (fast, plain):
        report["driver"]["env"].pop("OMP_NUM_THREADS", None)
    for process in fast:
        variables = [set(report[process].pop("env").items()) for report in (fast, plain)]
        assert variables[0] == variables[1], variables[0] ^ variables[1]
    assert fast == plain, f"{fast} differs from {plain}"
