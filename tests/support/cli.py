"""Running the built program as a user would."""

import json
import os
import re
import shlex
import subprocess
import time
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAM = CHECKOUT / "build/bin/heliostat"
CASES = CHECKOUT / "tests/cases"
PATIENCE = int(os.environ.get("HELIOSTAT_TEST_PATIENCE", "240"))


def eventually(probe, patience=PATIENCE, pause=0.2):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + patience
    while not (value := probe()):
        assert time.monotonic() < deadline, f"still {value!r} after {patience} s"
        time.sleep(pause)
    return value


def without_banner(output, is_json=False):
    """Ray writes this line after it starts the driver, so it may land anywhere, even mid-word."""
    rest_of_line = r'(?:[^"\\]|\\[^n])*(?:\\n)?' if is_json else ".*\n"
    banner = "Running entrypoint for job " + rest_of_line
    if isinstance(output, bytes):
        return re.sub(banner.encode(), b"", output)
    return re.sub(banner, "", output)


def readme_commands():
    """The words after `heliostat` in each command that the README shows."""
    lines = re.findall("^heliostat (.*)", (CHECKOUT / "README.md").read_text(), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


class Cli:
    def __init__(self, folder, *, user=None, flags=(), **variables):
        self.folder = folder
        self.home = folder / "home"
        self.user = user
        self.flags = list(flags)
        self.env = {**os.environ, "HELIOSTAT_HOME": str(self.home), **variables}

    def start(self, *words, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        identity = {"user": self.user, "group": self.user, "extra_groups": []} if self.user else {}
        return subprocess.Popen(
            [PROGRAM, *self.flags, *map(str, words)],
            **{"env": self.env, "cwd": self.folder, "text": True, **pipes, **identity, **options},
        )

    def __call__(self, *words, given=None, code=0, **options):
        """Runs a command, with the objects or text `given` as its input, and checks any code."""
        if isinstance(given, (dict, list)):
            given = yaml.safe_dump_all(given if isinstance(given, list) else [given])
        return finish(self.start(*words, **options), code, given)

    def run(self, objects, *words, **options):
        return self("run", "-f", "-", *words, given=objects, **options)

    def apply(self, objects, **options):
        return self("apply", "-f", "-", given=objects, **options)

    def get(self, *words):
        found = json.loads(self("get", *words, "-o", "json").stdout)
        return found.get("items", found)

    def status(self, kind, name):
        return self.get(kind, name).get("status", {})

    def configure(self, **settings):
        self.home.mkdir(exist_ok=True)
        if self.user:
            os.chown(self.home, self.user, self.user)
        (self.home / "config.yaml").write_text(yaml.safe_dump(settings))

    def service_pid(self):
        try:
            return int((self.home / "service.pid").read_text())
        except FileNotFoundError:
            return None

    def await_message(self, job, text):
        """The job's status when its message has the text."""

        def probe():
            status = self.status("job", job)
            return text in status.get("message", "") and status

        return eventually(probe)

    def await_output(self, job, text):
        eventually(lambda: text in self("logs", job).stdout)


def finish(process, code=0, given=None):
    """Checks any code, and gives the output less Ray's banner, so that no test can trip on it."""
    try:
        out, err = process.communicate(given, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        process.kill()
        out, err = process.communicate()
    assert code in (None, process.returncode), f"{out[-3000:]}\n{err}"
    out = without_banner(out, is_json="json" in process.args)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)
