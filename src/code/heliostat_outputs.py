"""Sends Heliostat the files that a job creates or changes in its working dir, on one node.

One background process for each job and node polls Heliostat, and answers two questions: which files
have changed, and what a part of one holds. src/history/output_copier.cc asks them.
"""

from __future__ import annotations

import base64
import contextlib
import fcntl
import http.client
import itertools
import json
import os
import select
import socket
import stat
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote_to_bytes, urlencode

MAX_FILES = 100_000
SECONDS_TO_REGISTER = 5
# At two polls a second, this is about an hour.
MAX_FAILED_POLLS = 7200


class LocalConnection(http.client.HTTPConnection):
    """Connects to the local service's Unix socket, whose whole path may be too long to use."""

    def __init__(self, path: str) -> None:
        super().__init__("localhost")
        self.path = path

    def connect(self) -> None:
        os.chdir(os.path.dirname(self.path))
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(os.path.basename(self.path))


def changed_files(folder: bytes, since_ns: int) -> Iterator[dict[str, Any]]:
    """Compares ctime, because a program can set mtime back."""
    for place, folders, files in os.walk(folder):
        if b"pyvenv.cfg" in files and place != folder:
            folders.clear()
            continue
        folders[:] = [name for name in folders if name not in (b".heliostat", b"__pycache__")]
        for path in (os.path.join(place, name) for name in files + folders):
            with contextlib.suppress(OSError):
                status = os.lstat(path)
                is_link = stat.S_ISLNK(status.st_mode)
                if status.st_ctime_ns > since_ns and (is_link or stat.S_ISREG(status.st_mode)):
                    yield {
                        "path": quote(path[len(folder) + 1 :]),
                        "bytes": 0 if is_link else status.st_size,
                        "changedNs": status.st_ctime_ns,
                        "mode": status.st_mode & 0o777,
                        "link": quote(os.readlink(path)) if is_link else "",
                    }


def answer(question: dict[str, Any], folder: str, since_ns: int) -> bytes:
    if question.get("list"):
        found = changed_files(os.fsencode(folder), since_ns)
        files = list(itertools.islice(found, MAX_FILES))
        return json.dumps({"folder": folder, "files": files, "more": any(found)}).encode()
    with open(os.fsencode(folder) + b"/" + unquote_to_bytes(question["read"]), "rb") as file:
        piece = os.pread(file.fileno(), question["bytes"], question["offset"])
        if question["changedNs"] not in (None, os.fstat(file.fileno()).st_ctime_ns):
            raise OSError("the file has changed")
    return piece


class Poller:
    def __init__(self) -> None:
        self.target = json.loads(base64.b64decode(os.environ["HELIOSTAT_OUTPUTS"]))
        pod = os.environ.get("RAY_CLOUD_INSTANCE_ID", socket.gethostname())
        self.node = {"node": os.urandom(8).hex(), "pod": pod}
        self.connection = (
            LocalConnection(self.target["socket"])
            if "socket" in self.target
            else http.client.HTTPConnection(self.target["host"], timeout=60)
        )

    def poll(self, body: bytes = b"", **query: str) -> dict[str, Any] | None:
        """Returns the next question, which may be empty, or None once this node is not needed."""
        path = f"{self.target['path']}&{urlencode({**self.node, **query})}"
        # Heliostat may be restarting, and of an operator's replicas only the leader answers.
        for failures in range(MAX_FAILED_POLLS):
            with contextlib.suppress(OSError, http.client.HTTPException):
                self.connection.request("POST", path, body, self.target["headers"])
                response = self.connection.getresponse()
                text = response.read()
                if response.status < 500:
                    return json.loads(text) if response.status == 200 else None
            self.connection.close()
            time.sleep(min(failures / 100, 0.5))
        return None


def serve(folder: str, since_ns: int, registered: int) -> None:
    """Closes the pipe `registered` once Heliostat knows of this node."""
    devnull = os.open(os.devnull, os.O_RDWR)
    for number in range(3):
        os.dup2(devnull, number)
    os.closerange(3, registered)
    os.closerange(registered + 1, os.sysconf("SC_OPEN_MAX"))
    # This lock stops make_room in heliostat_unpack.py from evicting the tree.
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)
    poller = Poller()
    question = poller.poll(wait="false")
    os.close(registered)
    while question is not None:
        try:
            body, error = answer(question, folder, since_ns) if question else b"", ""
        except OSError as failure:
            body, error = b"", str(failure)
        question = poller.poll(body, answer=question.get("id", ""), error=error)


def start(folder: str) -> None:
    """Starts the poller, unless another worker has. Files changed from now on are outputs."""
    try:
        with open(f"{folder}/.heliostat/started", "x") as mark:
            since_ns = os.fstat(mark.fileno()).st_ctime_ns
    except FileExistsError:
        return
    reader, writer = os.pipe()
    if child := os.fork():
        os.close(writer)
        os.waitpid(child, 0)
        # Otherwise a short job could end before Heliostat knew that this node took part.
        select.select([reader], [], [], SECONDS_TO_REGISTER)
        os.close(reader)
        return
    try:
        os.setsid()
        if os.fork() == 0:
            serve(folder, since_ns, writer)
    finally:
        os._exit(0)
