"""Builds a shipped tree from its packs, on a node. docs/internals/formats.md gives the formats."""

from __future__ import annotations

import base64
import contextlib
import fcntl
import hashlib
import http.client
import io
import json
import os
import shutil
import struct
import sys
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

CHUNK_BYTES = 1 << 20
CHUNK_HEAD = struct.Struct("<32sII")
MEMBER = "heliostat.pack"
STATE = ".heliostat"
HOOK = "sitecustomize.py"
DOWNLOAD_TIMEOUT_SECONDS = 300
# This equals Ray's cache size for working dirs. Ray counts only the files that it unzipped itself.
KEPT_BYTES = 10 << 30


def download(source: dict[str, Any], name: str) -> bytes:
    """Retries, because the operator may be restarting, and only its leader answers."""
    deadline = time.monotonic() + DOWNLOAD_TIMEOUT_SECONDS
    while True:
        connection = http.client.HTTPConnection(source["host"], timeout=60)
        try:
            connection.request("GET", source["path"].format(name), headers=source["headers"])
            response = connection.getresponse()
            body = response.read()
            if response.status == 200:
                return body
            reason = f"HTTP {response.status}: {body[:300].decode(errors='replace')}"
            if response.status < 500:
                deadline = 0
        except (OSError, http.client.HTTPException) as error:
            reason = repr(error)
        finally:
            connection.close()
        if time.monotonic() > deadline:
            raise RuntimeError(f"cannot get blob {name} from {source['host']}: {reason}")
        time.sleep(0.1)


def read_pack(name: str, folder: Path, paths: list[str]) -> bytes:
    if name == "own":
        return (folder / STATE / MEMBER).read_bytes()
    for path in paths:
        if path.endswith(name[:32]) and os.path.exists(Path(path, MEMBER)):
            return Path(path, MEMBER).read_bytes()
    source = json.loads(base64.b64decode(os.environ.get("HELIOSTAT_CODE_SOURCE", "e30=")))
    if not source:
        raise RuntimeError(f"blob {name} is missing; a task's py_modules must keep the job's")
    blob = (
        Path(source["folder"], name).read_bytes() if "folder" in source else download(source, name)
    )
    return zipfile.ZipFile(io.BytesIO(blob)).read(MEMBER)


def chunks_in(
    name: str, folder: Path, paths: list[str], is_wanted: Callable[[str], bool]
) -> Iterator[tuple[str, bytes]]:
    try:
        pack = memoryview(read_pack(name, folder, paths))
        while pack:
            raw_hash, size, stored_size = CHUNK_HEAD.unpack_from(pack)
            stored, pack = (
                pack[CHUNK_HEAD.size :][:stored_size],
                pack[CHUNK_HEAD.size + stored_size :],
            )
            if is_wanted(raw_hash.hex()):
                chunk = (
                    bytes(stored)
                    if stored_size == size
                    else zlib.decompressobj(-15).decompress(stored, size)
                )
                if hashlib.sha256(chunk).digest() != raw_hash:
                    raise ValueError("a chunk has the wrong hash")
                yield raw_hash.hex(), chunk
    except (ValueError, KeyError, struct.error, zlib.error, zipfile.BadZipFile) as error:
        raise RuntimeError(f"blob {name} is damaged: {error}") from None


def read_listing(ticket: dict[str, Any], folder: Path, paths: list[str]) -> Iterator[list[str]]:
    """Yields each entry's type, path, size or target, and hashes."""
    pieces: dict[str, bytes] = {}
    for name in ticket["listing"] or ["own"]:
        pieces.update(chunks_in(name, folder, paths, lambda _: True))
    try:
        for piece in pieces[ticket["digest"]].decode().splitlines()[1:]:
            fields = pieces[piece].decode().split("\0")
            yield from (fields[at : at + 4] for at in range(0, len(fields) - 1, 4))
    except KeyError as piece:
        raise RuntimeError(f"piece {piece} of the listing is missing") from None


def place_for(path: str, folder: Path) -> str:
    steps = path.split("/")
    if {"", ".", ".."} & set(steps):
        raise RuntimeError(f"the path {path!r} would leave the folder")
    place = f"{folder}/{STATE}/{HOOK}" if path == HOOK else f"{folder}/{path}"
    os.makedirs(os.path.dirname(place), exist_ok=True)
    return place


def clear(folder: Path) -> None:
    """Deletes the unpacked tree, but keeps the files that are needed to build it again."""
    for path in (folder / STATE / "ready", folder / STATE / HOOK, *folder.iterdir()):
        if path.parent == folder and path.name in (STATE, HOOK):
            continue
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


def build(folder: Path, paths: list[str]) -> int:
    """Returns the tree's size. Symlinks are made last, so that nothing is written through one."""
    ticket = json.loads((folder / STATE / "ticket.json").read_bytes())
    if (folder / STATE / "begun").exists():
        clear(folder)
    (folder / STATE / "begun").touch()
    places: dict[str, list[tuple[str, int]]] = {}
    links = []
    total = 0
    for kind, path, detail, hashes in read_listing(ticket, folder, paths):
        place = place_for(path, folder)
        if kind == "l":
            links.append((detail, place))
        elif kind == "d":
            os.makedirs(place, exist_ok=True)
        else:
            os.close(os.open(place, os.O_WRONLY | os.O_CREAT, 0o755 if kind == "x" else 0o644))
            total += int(detail)
            for index in range(len(hashes) // 64):
                chunk = hashes[index * 64 : (index + 1) * 64]
                places.setdefault(chunk, []).append((place, index * CHUNK_BYTES))

    for name in ticket["content"] or ["own"]:
        for chunk, content in chunks_in(name, folder, paths, places.__contains__):
            for place, offset in places.pop(chunk):
                with open(place, "r+b") as file:
                    file.seek(offset)
                    file.write(content)
    for chunk, [(place, _), *_] in places.items():
        raise RuntimeError(f"chunk {chunk} of {os.path.relpath(place, folder)} is missing")
    for target, place in links:
        os.symlink(target, place)
    return total


def make_room(folder: Path) -> None:
    """Evicts the oldest trees that no process is using. An evicted tree is rebuilt on demand."""
    total = 0
    for mark in sorted(folder.parent.glob(f"*/{STATE}/ready"), key=os.path.getmtime, reverse=True):
        total += int(mark.read_text() or 0)
        if total > KEPT_BYTES:
            lock = os.open(mark.parents[1], os.O_RDONLY)
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                clear(mark.parents[1])
            os.close(lock)


def build_in_background(folder: Path, paths: list[str]) -> None:
    """Builds in a daemon process, because Ray kills a worker that takes a minute to start."""
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        os.setsid()
        if os.fork() == 0:
            size = build(folder, paths)
            with contextlib.suppress(OSError):
                make_room(folder)
            (folder / STATE / "ready").write_text(str(size))
    except BaseException as error:
        (folder / STATE / "error").write_text(str(error))
    finally:
        os._exit(0)


def fail_worker(reason: str) -> None:
    """Makes the worker fail after it has started. If it exited now, Ray would wait forever."""
    message = f"Heliostat cannot unpack the job's code: {reason}"
    print(message, file=sys.stderr)

    def refuse(*_arguments: object) -> None:
        raise RuntimeError(message)

    sys.modules["heliostat_unpack"] = module = type(sys)("heliostat_unpack")
    vars(module)["refuse"] = refuse
    os.environ["__RAY_WORKER_PROCESS_SETUP_HOOK_ENV_VAR"] = "heliostat_unpack.refuse"
    # That variable is private to Ray. If Ray ignores it, this hook still blocks the entrypoint.
    sys.addaudithook(
        lambda event, call: refuse() if event == "subprocess.Popen" and "-c" in call[1] else None
    )


def unpack(place: str, paths: list[str]) -> None:
    folder = Path(place)
    ready, error = folder / STATE / "ready", folder / STATE / "error"
    # The background process inherits the lock, so the second iteration waits for the build.
    for may_build in (True, False):
        with open(folder / HOOK, "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if ready.exists():
                return
            if may_build:
                build_in_background(folder, paths)
    fail_worker(error.read_text() if error.exists() else "the disk is full, or it was killed")
