"""The program that a raylet starts in place of an agent.

Usage: heliostat_relay.py SOCKET ARG...

The relay asks the forked process at SOCKET to run `python ARG...`, and exits when that does.
"""

from __future__ import annotations

import json
import os
import socket
import sys


def send_request(
    channel: socket.socket, command: list[str], env: dict[str, str], streams: list[int]
) -> None:
    socket.send_fds(channel, [b"!"], streams)
    channel.sendall(json.dumps({"command": command, "env": env}).encode())
    channel.shutdown(socket.SHUT_WR)


def main() -> None:
    command = [sys.executable, *sys.argv[2:]]
    with socket.socket(socket.AF_UNIX) as channel:
        try:
            channel.connect(sys.argv[1])
            send_request(channel, command, dict(os.environ), [0, 1, 2])
        except OSError:
            os.execv(command[0], command)
        channel.recv(1)
    sys.exit(1)


if __name__ == "__main__":
    main()
