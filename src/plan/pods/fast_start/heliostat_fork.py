"""Runs a Python command in a forked process, which has Ray imported, in place of a new one."""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import runpy
import socket
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import TypedDict

THREAD_IS_RUNNING = "a thread is running, which would not survive a fork"


class Request(TypedDict):
    """What heliostat_relay.send_request sends."""

    command: list[str]
    env: dict[str, str]


def print_notice(program: str, reason: str) -> None:
    print(f"heliostat: {program} starts without fast start, because {reason}.", file=sys.stderr)


@contextlib.contextmanager
def no_collection() -> Iterator[None]:
    """Pauses the garbage collector, and then freezes all objects so that no fork scans them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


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


def receive_request(channel: socket.socket) -> Request:
    """Reads a request, and takes over its standard streams. Exits if no request comes."""
    marker, streams, _, _ = socket.recv_fds(channel, 1, 3)
    if not marker:
        os._exit(0)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    with channel.makefile("rb") as rest:
        request: Request = json.load(rest)
    return request


def run_python(request: Request) -> None:
    """Runs the requested `python [-u] SCRIPT|-m MODULE ARG...` in this process."""
    command = request["command"]
    # The title is set first, because setproctitle finds its memory by the original environment.
    core = sys.modules["ray._raylet"]
    titles = core if hasattr(core, "setproctitle") else importlib.import_module("setproctitle")
    titles.setproctitle(" ".join(command))
    os.environ.clear()
    os.environ.update(request["env"])
    sys.modules["ray"]._config.initialize("")  # Ray's C++ core reads its variables again.
    arguments = command[2:] if command[1] == "-u" else command[1:]
    if arguments[0] == "-m":
        sys.argv = arguments[1:]
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = arguments
        sys.path.insert(0, os.path.dirname(arguments[0]))
        runpy.run_path(arguments[0], run_name="__main__")
