"""A module that only fast registration can bring to a worker."""

import socket


def square(number: int) -> str:
    return f"{number * number} on {socket.gethostname()}"
