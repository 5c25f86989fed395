"""What is going on inside the `offline` namespaces."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from support.cli import eventually


def processes():
    """Each live process's command line, by id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if words := (folder / "cmdline").read_bytes():
                found[int(folder.name)] = words.replace(b"\0", b" ").decode(errors="replace")
    return found


@contextlib.contextmanager
def leaving_no_process():
    """Waits at the end until every process that started meanwhile has gone.

    Any that stay fail the test, and are then killed, so that they cannot fail another.
    """
    before = processes().keys()

    def left():
        return {pid: words for pid, words in processes().items() if pid not in before}

    try:
        yield
        eventually(lambda: not left())
    finally:
        for pid, words in left().items():
            print(f"Process {pid} was left behind: {words}")
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


def listeners():
    """The TCP ports that are open on the machine's own network."""
    return subprocess.check_output(["ss", "-Hltn"], text=True).splitlines()


def exposed_listeners():
    """Those of them that are not on the loopback address."""
    loopback = ("127.0.0.1:", "[::1]:", "[::ffff:127.0.0.1]:")
    return [line for line in listeners() if not line.split()[3].startswith(loopback)]


def let_everyone_reach(folder, stash):
    """Covers any private folder above `folder`, such as /root, in our own mount namespace."""
    closed = [parent for parent in folder.parents if not parent.stat().st_mode & 0o001]
    if not closed:
        return
    subprocess.run(["mount", "--rbind", folder, stash], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", closed[-1]], check=True)
    os.makedirs(folder, mode=0o755)
    subprocess.run(["mount", "--rbind", stash, folder], check=True)
    subprocess.run(["umount", "--lazy", stash], check=True)
