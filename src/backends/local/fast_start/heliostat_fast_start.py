"""Starts a Ray node sooner, by forking its helpers from an interpreter that has imported Ray.

`ray start` calls `hook` through RAY_START_HOOK. The helpers (dashboard, monitors, agents) keep
their arguments, and drivers and workers are still new interpreters. This module uses Ray's private
interfaces, so it forks nothing on a version of Ray that is not in TESTED_RAY.
"""

from __future__ import annotations

import functools
import importlib
import json
import logging
import multiprocessing
import multiprocessing.forkserver
import multiprocessing.resource_tracker
import multiprocessing.util
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from typing import Any

import ray

TESTED_RAY = {(2, 54), (2, 61)}
HERE = os.path.dirname(os.path.abspath(__file__))
AGENT_FLAGS = ("--dashboard_agent_command", "--runtime_env_agent_command")


def fork_into(body: Callable[[], object]) -> int:
    """Forks a child that runs `body` and exits, and returns the child's PID."""
    sys.stdout.flush()
    sys.stderr.flush()
    if pid := os.fork():
        return pid
    code = 1
    try:
        body()
        code = 0
    except SystemExit as request:
        code = request.code if isinstance(request.code, int) else int(request.code is not None)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)


def prepare_dashboard() -> None:
    """Imports the dashboard's modules once, in place of once in each of their nine processes."""
    modules = importlib.import_module("ray.dashboard.subprocesses.module")
    handles = importlib.import_module("ray.dashboard.subprocesses.handle")
    logging.disable(logging.INFO)  # The dashboard has no log of its own yet.
    importlib.import_module("ray.dashboard.utils").get_all_modules(modules.SubprocessModule)
    logging.disable(logging.NOTSET)
    if threading.active_count() > 1:
        return

    def fork_server(_python: bytes, argv: list[str], kept: list[int]) -> int:
        def serve() -> None:
            for number in map(int, os.listdir("/proc/self/fd")):
                if number > 2 and number not in kept:
                    os.closerange(number, number + 1)
            exec(argv[-1])

        return fork_into(serve)

    util: Any = multiprocessing.util
    multiprocessing.resource_tracker.ensure_running()
    multiprocessing.set_forkserver_preload([])
    spawn, util.spawnv_passfds = util.spawnv_passfds, fork_server
    try:
        multiprocessing.forkserver.ensure_running()
    finally:
        util.spawnv_passfds = spawn
    handles.SubprocessModuleHandle.mp_context = multiprocessing.get_context("forkserver")


def run_requested_command(channel: socket.socket) -> None:
    """Reads a command and its three standard streams from `channel`, and runs it in-process."""
    marker, streams, _, _ = socket.recv_fds(channel, 1, 3)
    if not marker:
        return
    with channel.makefile("rb") as rest:
        request = json.load(rest)
    command = request["command"]
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    if command[0] != sys.executable:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execve(command[0], command, request["env"])
    # Set the title first, because setproctitle finds its memory through the original environment.
    importlib.import_module("ray._raylet").setproctitle(" ".join(command))
    os.environ.clear()
    os.environ.update(request["env"])
    arguments = [word for word in command[1:] if word != "-u"]
    if arguments[0] == "-m":
        sys.argv = arguments[1:]
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = arguments
        sys.path.insert(0, os.path.dirname(arguments[0]))
        runpy.run_path(arguments[0], run_name="__main__")


class Preforked:
    """A child process that waits for the command of the helper that it will run.

    The child is forked before Ray opens a connection, because gRPC's threads do not survive a fork.
    """

    def __init__(self, others: list[Preforked], prepare: Callable[[], None] | None) -> None:
        self.channel, theirs = socket.socketpair()

        def wait() -> None:
            for child in [*others, self]:
                child.channel.close()
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            if prepare:
                prepare()
            run_requested_command(theirs)

        self.pid = fork_into(wait)
        theirs.close()

    def start(
        self, command: list[str], env: dict[str, str], outputs: list[Any]
    ) -> subprocess.Popen[bytes]:
        """Each of `outputs` is a file, DEVNULL, or None to inherit this process's stream."""
        with self.channel, open(os.devnull, "wb") as devnull:
            files = [devnull if file == subprocess.DEVNULL else file for file in outputs]
            numbers = [file.fileno() if file else own for own, file in enumerate(files, start=1)]
            socket.send_fds(self.channel, [b"!"], [0, *numbers])
            self.channel.sendall(json.dumps({"command": command, "env": env}).encode())
        pid = self.pid

        class Running(subprocess.Popen[bytes]):
            def _execute_child(self, *_arguments: object) -> None:
                self.pid = pid
                self._child_created = True

        return Running(command)


class Agents:
    """Preforked processes for a raylet's agents, which must be children of the raylet.

    The process that will become the raylet forks them, and the raylet starts a relay for each.
    """

    def __init__(self) -> None:
        ray_folder = os.path.join(os.environ.get("RAY_TMPDIR", "/tmp"), "ray")
        os.makedirs(ray_folder, exist_ok=True)
        folder = tempfile.mkdtemp(dir=ray_folder)
        self.paths = {flag: os.path.join(folder, str(n)) for n, flag in enumerate(AGENT_FLAGS)}

    def fork(self) -> None:
        for path in self.paths.values():
            with socket.socket(socket.AF_UNIX) as listener:
                listener.bind(path)
                listener.listen()
                fork_into(functools.partial(self.await_relay, listener))

    @staticmethod
    def await_relay(listener: socket.socket) -> None:
        with listener:
            channel, _ = listener.accept()
        run_requested_command(channel)

    def relayed(self, argument: str) -> str:
        flag, _, command = argument.partition("=")
        if flag not in self.paths:
            return argument
        relay = [sys.executable, "-IS", os.path.join(HERE, "heliostat_relay.py"), self.paths[flag]]
        return f"{flag}={subprocess.list2cmdline(relay)} {command}"


def remove_hook() -> None:
    """Removes the hook from the environment, so that jobs never see it."""
    del os.environ["RAY_START_HOOK"]
    folders = os.environ.pop("PYTHONPATH").split(os.pathsep)
    if rest := [folder for folder in folders if os.path.abspath(folder) != HERE]:
        os.environ["PYTHONPATH"] = os.pathsep.join(rest)


def avoid_exporter_race() -> None:
    """Before 2.55, Ray's OpenTelemetry exporter reads the environment on one thread while a new
    worker changes it on another, which now and then kills the worker. The older exporter does not.
    """
    if (switch := "RAY_enable_open_telemetry") not in os.environ:
        os.environ[switch] = "0"
        constants: Any = importlib.import_module("ray._private.ray_constants")
        constants.RAY_ENABLE_OPEN_TELEMETRY = False


def hook(params: Any, is_head: bool) -> None:
    remove_hook()
    version = tuple(int(part) for part in ray.__version__.split(".")[:2])
    if version < (2, 55):
        avoid_exporter_race()
    if version not in TESTED_RAY or threading.active_count() > 1:
        return

    needed = {
        "dashboard.py": is_head and params.include_dashboard is not False,
        "ray.util.client.server": is_head and params.ray_client_server_port,
        "monitor.py": is_head and not params.no_monitor,
        "log_monitor.py": params.include_log_monitor is not False,
    }
    preforked: dict[str, Preforked] = {}
    for name in filter(needed.get, needed):
        prepare = prepare_dashboard if name == "dashboard.py" else None
        preforked[name] = Preforked(list(preforked.values()), prepare)
    agents = Agents()
    preforked["raylet"] = Preforked(list(preforked.values()), agents.fork)
    params.update_if_absent(setup_worker_path=os.path.join(HERE, "heliostat_setup_worker.py"))

    services: Any = importlib.import_module("ray._private.services")
    original_popen = services.ConsolePopen

    def start(command: list[str], **options: Any) -> Any:
        words = [agents.relayed(word) for word in command]
        if "ray.util.client.server" in words:
            # Skip setup_worker.py, which execs a new interpreter. This server has no runtime env.
            words = [w for w in words if not w.endswith(("setup_worker.py", "--language=PYTHON"))]
        program_words = words[1:3] if words[0] == sys.executable else words[:1]
        names = preforked.keys() & map(os.path.basename, program_words)
        if names and not (options["cwd"] or options["stdin"]):
            try:
                outputs = [options["stdout"], options["stderr"]]
                return preforked.pop(names.pop()).start(words, options["env"], outputs)
            except OSError:
                pass  # The preforked child has died, and has printed the reason.
        return original_popen(command, **options)

    services.ConsolePopen = start
