"""Heliostat put this here, as sitecustomize.py, to unpack the shipped code beside it.

Ray has this folder on the PYTHONPATH of each worker, so the first one on a node unpacks the tree
before anything can want it. A sitecustomize.py of the tree's own, or of Python's, runs afterwards.
"""

import fcntl
import os
import sys


def _run(path: str) -> "dict[str, object]":
    names: dict[str, object] = {"__name__": "sitecustomize", "__file__": path}
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), names)
    return names


def _start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    state = os.path.join(folder, ".heliostat")
    # Held until this process ends. It keeps the tree from being cleared away to make room.
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)
    if not os.path.exists(os.path.join(state, "ready")):
        # A shipped json.py must not stand in for Python's.
        paths, shipped = list(sys.path), os.environ.get("PYTHONPATH", "").split(os.pathsep)
        sys.path[:] = [path for path in paths if path not in shipped]
        try:
            _run(os.path.join(state, "unpack.py"))["unpack"](folder, paths)  # type: ignore[operator]
        finally:
            sys.path[:] = paths
            sys.path_importer_cache.pop(folder, None)

    later = sys.path[sys.path.index(folder) + 1 :] if folder in sys.path else []
    hooks = [
        os.path.join(place, "sitecustomize.py") for place in [state, *later] if place != folder
    ]
    for hook in filter(os.path.isfile, hooks):
        _run(hook)
        break


_start()
