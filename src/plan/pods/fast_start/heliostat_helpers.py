"""Forks the helpers of a Ray node from `ray start`: the dashboard, the monitors and the agents.

Ray still decides which helpers run, and with which arguments and environment.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import logging
import multiprocessing
import multiprocessing.forkserver
import multiprocessing.resource_tracker
import multiprocessing.util
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from typing import Any

from heliostat_fork import (
    THREAD_IS_RUNNING,
    Request,
    fork_into,
    no_collection,
    print_notice,
    receive_request,
    run_python,
)
from heliostat_relay import send_request

HERE = os.path.dirname(os.path.abspath(__file__))
AGENT_FLAGS = ("--dashboard_agent_command", "--runtime_env_agent_command")


def import_dashboard_modules() -> None:
    """Imports what the dashboard, each of its nine processes and the node's agent would import."""
    utils = importlib.import_module("ray.dashboard.utils")
    logging.disable(logging.INFO)
    # If a module cannot be imported, the dashboard and the agent report that in their own logs.
    with no_collection(), contextlib.suppress(Exception):
        utils.get_all_modules(utils.DashboardAgentModule)
    logging.disable(logging.NOTSET)


def fork_dashboard_modules() -> None:
    """Makes the dashboard fork the processes of its modules, if this Ray has such processes."""
    handle = getattr(
        sys.modules.get("ray.dashboard.subprocesses.handle"), "SubprocessModuleHandle", None
    )
    if handle is None or not hasattr(handle, "mp_context"):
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
    handle.mp_context = multiprocessing.get_context("forkserver")


def await_relay(listener: socket.socket) -> None:
    with listener:
        channel, _ = listener.accept()
    run_python(receive_request(channel))


def with_relays(flags: dict[str, str]) -> dict[str, str]:
    """Forks the agents, and returns new values for the raylet's flags that hold their commands.

    The agents must be children of the raylet, which this process is about to become.
    """
    folder = tempfile.mkdtemp(dir=os.path.dirname(flags["--raylet_socket_name"]))
    python = subprocess.list2cmdline([sys.executable])
    changed = {}
    for number, flag in enumerate(AGENT_FLAGS):
        path = f"{folder}/{number}"
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(path)
            listener.listen()
            fork_into(functools.partial(await_relay, listener))
        relay = subprocess.list2cmdline([sys.executable, "-IS", f"{HERE}/heliostat_relay.py", path])
        changed[flag] = flags[flag].replace(python, relay, 1)
    return changed


def run_raylet(request: Request) -> None:
    program, *arguments = request["command"]
    try:
        changed = with_relays(dict(word.partition("=")[::2] for word in arguments))
    except (KeyError, OSError) as error:
        print_notice("the raylet", f"its agents cannot be forked: {error!r}")
        changed = {}
    for number, word in enumerate(arguments):
        if (flag := word.partition("=")[0]) in changed:
            arguments[number] = f"{flag}={changed[flag]}"
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(program, [program, *arguments], request["env"])


def retry_sooner(config: dict[str, object]) -> None:
    """A raylet usually finds its own object store not yet listening, and then sleeps for a second.
    These settings for the whole cluster have it try more often, for as long as before."""
    ours = {
        "raylet_client_connect_timeout_milliseconds": 20,
        "raylet_client_num_connect_attempts": 500,
    }
    if not any(name in config or f"RAY_{name}" in os.environ for name in ours):
        config.update(ours)


class Preforked:
    """A child process that waits for the command of the helper that it will run.

    The child is forked before Ray opens a connection, because gRPC's threads do not survive a fork.
    """

    def __init__(self, name: str, others: list[Preforked]) -> None:
        self.channel, theirs = socket.socketpair()

        def wait() -> None:
            for child in [*others, self]:
                child.channel.close()
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            if name == "dashboard.py":
                fork_dashboard_modules()
            with theirs:
                request = receive_request(theirs)
            run = run_raylet if name == "raylet" else run_python
            run(request)

        self.pid = fork_into(wait)
        theirs.close()

    def start(
        self, command: list[str], env: dict[str, str], outputs: list[Any]
    ) -> subprocess.Popen[bytes]:
        """Each of `outputs` is a file, DEVNULL, or None to inherit this process's stream."""
        with self.channel, open(os.devnull, "wb") as devnull:
            files = [devnull if file == subprocess.DEVNULL else file for file in outputs]
            numbers = [file.fileno() if file else own for own, file in enumerate(files, start=1)]
            send_request(self.channel, command, env, [0, *numbers])
        pid = self.pid

        class Running(subprocess.Popen[bytes]):
            def _execute_child(self, *_arguments: object) -> None:
                self.pid = pid
                self._child_created = True

        return Running(command)


def hook(params: Any, is_head: bool) -> None:
    """`ray start` calls this through RAY_START_HOOK, once it has read its flags."""
    del os.environ["RAY_START_HOOK"]
    needed = {
        "ray.util.client.server": is_head and params.ray_client_server_port,
        "monitor.py": is_head and not params.no_monitor,
        "log_monitor.py": params.include_log_monitor is not False,
    }
    preforked: dict[str, Preforked] = {}

    def prefork(*names: str) -> None:
        for name in names:
            if threading.active_count() > 1:
                print_notice(name, THREAD_IS_RUNNING)
            else:
                preforked[name] = Preforked(name, list(preforked.values()))

    prefork(*filter(needed.get, needed))
    import_dashboard_modules()
    if is_head and params.include_dashboard is not False:
        prefork("dashboard.py")
    prefork("raylet")
    if is_head:
        retry_sooner(params._system_config)
    params.update_if_absent(setup_worker_path=f"{HERE}/heliostat_setup_worker.py")

    services: Any = sys.modules["ray._private.services"]
    original_popen = services.ConsolePopen

    def start(command: list[str], **options: Any) -> Any:
        words = command
        if "ray.util.client.server" in words:
            # Skip setup_worker.py, which execs a new interpreter. This server has no runtime env.
            words = [w for w in words if not w.endswith(("setup_worker.py", "--language=PYTHON"))]
        program_words = words[1:3] if words[0] == sys.executable else words[:1]
        names = preforked.keys() & map(os.path.basename, program_words)
        if names and not (options["cwd"] or options["stdin"]):
            # If the preforked child has died, it has printed the reason.
            with contextlib.suppress(OSError):
                outputs = [options["stdout"], options["stderr"]]
                return preforked.pop(names.pop()).start(words, options["env"], outputs)
        return original_popen(command, **options)

    services.ConsolePopen = start
