"""What is going on inside the `offline` namespaces."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path


def processes():
    """Each live process's command line, by id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if words := (folder / "cmdline").read_bytes():
                found[int(folder.name)] = words.replace(b"\0", b" ").decode(errors="replace")
    return found


def end_node(node):
    """Ends a `ray start --block` that has a session of its own, and what it leaves behind."""
    node.terminate()
    node.wait()
    with contextlib.suppress(ProcessLookupError):
        os.killpg(node.pid, signal.SIGKILL)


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
