"""Prepares this process's Ray, if it has one, for a connection through Ray Client."""

import contextlib
import os
import sys
from collections.abc import Iterator

from heliostat.errors import HeliostatError


def reread_token() -> None:
    """Ray reads its variables when it is imported, and has only private means to do so again."""
    if not (core := sys.modules.get("ray._raylet")):
        return
    try:
        core.Config.initialize("")
        core.AuthenticationTokenLoader.instance().reset_cache()
    except AttributeError:
        raise HeliostatError(
            "the cluster needs a token, which this version of Ray cannot take once it has been "
            "imported; import ray inside the `with` block"
        ) from None


@contextlib.contextmanager
def token_variables(values: dict[str, str]) -> Iterator[None]:
    if not values:
        yield
        return
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        reread_token()
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)
        reread_token()


def is_connected() -> bool:
    return "ray" in sys.modules and bool(sys.modules["ray"].is_initialized())


@contextlib.contextmanager
def disconnecting() -> Iterator[None]:
    """Ends a connection that was made within the block, so that `ray.init` can be called again."""
    was_connected = is_connected()
    try:
        yield
    finally:
        if is_connected() and not was_connected:
            sys.modules["ray"].shutdown()
