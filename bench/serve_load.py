"""A Serve application, and steady load on it. The tests of services use both too."""

import contextlib
import http.client
import threading
import time
import urllib.parse
from collections.abc import Iterator
from dataclasses import dataclass, field

APPLICATION = """
import asyncio, os
from ray import serve

@serve.deployment(max_ongoing_requests=100, ray_actor_options={"num_cpus": 0.1})
class Echo:
    word = ""

    def __init__(self):
        print("Echo has started", flush=True)

    def reconfigure(self, config):
        self.word = config["word"]

    async def __call__(self, request):
        await asyncio.sleep(float(request.query_params.get("seconds", 0)))
        return os.environ.get("VERSION", "") + self.word

app = Echo.bind()
"""
QUICK_CLIENTS = 4
SLOW_CLIENTS = 4


def connect(url: str, timeout: float) -> http.client.HTTPConnection:
    return http.client.HTTPConnection(urllib.parse.urlsplit(url).netloc, timeout=timeout)


def answer(url: str, timeout: float = 30) -> str:
    """What the service says on a new connection, or "" if it gives no answer or an error."""
    with (
        contextlib.suppress(OSError, http.client.HTTPException),
        contextlib.closing(connect(url, timeout)) as connection,
    ):
        connection.request("GET", "/")
        response = connection.getresponse()
        if response.status == 200:
            return response.read().decode()
    return ""


@dataclass
class Tally:
    answers: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


@contextlib.contextmanager
def steady_load(url: str, slow_seconds: float) -> Iterator[Tally]:
    """Each client keeps its connection for as long as the server lets it, and never retries.

    The quick clients send ten requests a second. The slow ones always have a request in flight.
    """
    tally = Tally()
    done = threading.Event()

    def call(seconds: float, delay: float) -> None:
        with contextlib.closing(connect(url, timeout=seconds + 60)) as connection:
            done.wait(delay)
            while not done.wait(0.1):
                try:
                    connection.request("GET", f"/?seconds={seconds}")
                    response = connection.getresponse()
                    text = response.read().decode()
                    if response.status != 200:
                        raise http.client.HTTPException(f"{response.status} {text}")
                    tally.answers.append(text)
                except (OSError, http.client.HTTPException) as error:
                    tally.failures.append(f"{time.strftime('%X')} {seconds} s: {error!r}")
                    connection.close()

    plans = [(0.0, 0.0)] * QUICK_CLIENTS
    plans += [(slow_seconds, slow_seconds * n / SLOW_CLIENTS) for n in range(SLOW_CLIENTS)]
    clients = [threading.Thread(target=call, args=plan) for plan in plans]
    for client in clients:
        client.start()
    try:
        yield tally
    finally:
        done.set()
        for client in clients:
            client.join()
