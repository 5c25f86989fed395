"""Running the built program as a user would."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAM = CHECKOUT / "build/bin/heliostat"
CASES = CHECKOUT / "tests/cases"
# How many seconds any one wait may take. Only a test that hangs should reach this limit.
PATIENCE = int(os.environ.get("HELIOSTAT_TEST_PATIENCE", "240"))


def eventually(probe, pause=0.1):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := probe()):
        assert time.monotonic() < deadline, f"still {value!r} after {PATIENCE} s"
        time.sleep(pause)
    return value


def without_banner(output, is_json=False):
    """Removes the line in which Ray quotes the entrypoint.

    Ray writes it after it starts the driver, so it may land anywhere, even inside a word. Left in,
    it would also satisfy a test that looks for a word of the entrypoint in the driver's output.
    """
    rest_of_line = r'(?:[^"\\]|\\[^n])*(?:\\n)?' if is_json else ".*\n"
    banner = "Running entrypoint for job " + rest_of_line
    if isinstance(output, bytes):
        return re.sub(banner.encode(), b"", output)
    return re.sub(banner, "", output)


def _read_until(stream, wanted, candidates):
    seen = wanted[:0]
    while wanted not in candidates(seen):
        more = stream.readline()
        assert more, f"the output ended with no {wanted!r}: {seen!r}"
        seen += more


def await_line(stream, line):
    """Reads a running command's output until this whole line has come."""
    _read_until(stream, line, lambda seen: without_banner(seen).splitlines())


def await_text(stream, text):
    """Reads a running command's output until a line that contains `text` has come."""
    _read_until(stream, text, lambda seen: seen)


def finish(process, code=0, given=None):
    """Waits for the exit code `code`, or any if it is None. The output is without Ray's banner."""
    try:
        out, err = process.communicate(given, timeout=PATIENCE)
    except subprocess.TimeoutExpired as late:
        process.kill()
        process.wait()
        said = b"\n".join([(late.stdout or b"")[-3000:], late.stderr or b""])
        raise AssertionError(f"{late}\n{said.decode(errors='replace')}") from None
    assert code in (None, process.returncode), f"{(out or '')[-3000:]}\n{err}"
    out = out and without_banner(out, is_json="json" in process.args)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


class Cli:
    """Runs commands in `folder`, with all of the program's own files below it."""

    def __init__(self, folder, *, user=None, flags=(), **variables):
        self.folder = folder
        self.program = PROGRAM
        self.user = user
        self.flags = list(flags)
        self.env = {**os.environ, "HELIOSTAT_HOME": str(folder / "home"), **variables}
        self._started = []

    @property
    def home(self):
        return Path(self.env["HELIOSTAT_HOME"])

    def start(self, *words, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        identity = {"user": self.user, "group": self.user, "extra_groups": []} if self.user else {}
        process = subprocess.Popen(
            [self.program, *self.flags, *map(str, words)],
            **{"env": self.env, "cwd": self.folder, "text": True, **pipes, **identity, **options},
        )
        self._started.append(process)
        return process

    def start_run(self, manifest, *words, **options):
        """Starts `run`, and does not wait for it."""
        path = self.folder / f"{manifest['metadata']['name']}.json"
        path.write_text(json.dumps(manifest))
        return self.start("run", path, *words, **options)

    def end_commands(self):
        """Kills the commands that a failed test has left running."""
        while self._started:
            with self._started.pop() as process:
                process.kill()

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

    def await_message(self, job, text):
        """The job's status when its message has the text."""

        def probe():
            status = self.status("job", job)
            return text in status.get("message", "") and status

        return eventually(probe)

    def await_output(self, job, text):
        eventually(lambda: text in self("logs", job).stdout)
