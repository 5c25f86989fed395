"""The program that a raylet starts in place of an agent.

Usage: heliostat_relay.py SOCKET COMMAND...

The relay asks the preforked process at SOCKET to run the agent, and exits when the agent does.
"""

import json
import os
import socket
import sys


def main() -> None:
    path, *command = sys.argv[1:]
    with socket.socket(socket.AF_UNIX) as channel:
        try:
            channel.connect(path)
            socket.send_fds(channel, [b"!"], [0, 1, 2])
            channel.sendall(json.dumps({"command": command, "env": dict(os.environ)}).encode())
            channel.shutdown(socket.SHUT_WR)
        except OSError:
            os.execv(command[0], command)
        channel.recv(1)
    sys.exit(1)


if __name__ == "__main__":
    main()
