"""What `exec`, `port-forward`, `debug` and `dashboard` must do on every target."""

import contextlib
import fcntl
import os
import pty
import re
import select
import signal
import socket
import struct
import subprocess
import sys
import termios

from support.cli import PATIENCE, await_text, eventually, finish, without_banner
from support.manifests import job_on

NOBODY = 65534


class Terminal:
    """Runs a command on a terminal of its own, as a shell would."""

    def __init__(self, cli, *words):
        self.master, self.slave = pty.openpty()
        self.resize(24, 80)
        self.usual_modes = termios.tcgetattr(self.slave)
        self.unread = b""
        self.process = cli.start(
            *words,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def resize(self, rows, columns):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys):
        os.write(self.master, keys.encode())

    def expect(self, text):
        while text.encode() not in self.unread:
            assert select.select([self.master], [], [], PATIENCE)[0], self.unread
            self.unread += os.read(self.master, 65536)
        self.unread = self.unread.partition(text.encode())[2]

    def finish(self, code):
        """Checks the exit code, and that the terminal is as it was."""
        assert self.process.wait(PATIENCE) == code
        assert termios.tcgetattr(self.slave) == self.usual_modes
        assert os.get_blocking(self.slave)
        os.close(self.master)
        os.close(self.slave)


def check_exec_with_pipes(cli, name):
    data = bytes(range(256)) * 8192
    script = "cat; printf 'e\\r\\n\\377' >&2; exit 7"
    result = finish(cli.start("exec", name, "--", "sh", "-c", script, text=False), 7, data)
    is_exact = result.stdout == data
    assert is_exact
    assert result.stderr == b"e\r\n\xff"

    words = ["$HOME", "a  b", "", "*", "--help", "é&x=%41+", "$(id);", "x" * 9000]
    assert cli("exec", name, "--", "printf", "%s\n", *words).stdout.splitlines() == words
    assert "no-such-program" in cli("exec", name, "--", "/no-such-program", code=127).stderr
    cli("exec", name, "--", "sh", "-c", "kill -TERM $$", code=128 + signal.SIGTERM)

    flood = cli.start("exec", name, "--", "yes")
    assert flood.stdout.readline() == "y\n"
    flood.stdout.close()
    assert flood.wait(PATIENCE) == 128 + signal.SIGPIPE


# The size may reach the pod a moment after the command starts, so the program waits for each.
ON_A_TERMINAL = """
import os, sys, time

def await_size(columns, rows):
    while os.get_terminal_size() != (columns, rows):
        time.sleep(0.02)
    print("size", columns, rows)

await_size(80, 24)
print("got", open("/dev/tty").readline().upper())
try:
    await_size(132, 50)
    time.sleep(600)
except KeyboardInterrupt:
    print("interrupted")
sys.exit(int(input()))
"""


def check_exec_on_a_terminal(cli, name):
    terminal = Terminal(cli, "exec", name, "--", "python", "-c", ON_A_TERMINAL)
    terminal.expect("size 80 24\r\n")
    terminal.type("hello\r")
    terminal.expect("got HELLO")
    terminal.resize(50, 132)
    terminal.expect("size 132 50")
    terminal.type("\x03")
    terminal.expect("interrupted")
    terminal.type("9\r")
    terminal.finish(9)

    terminal = Terminal(cli, "exec", name, "--", "sh", "-c", "echo $((6 * 7)); read line")
    terminal.expect("42")
    assert termios.tcgetattr(terminal.slave) != terminal.usual_modes
    terminal.process.terminate()
    terminal.finish(-signal.SIGTERM)


# It answers after 256 KiB or the end of its input, and listens on loopback alone.
REVERSING_SERVER = """
import socket
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
with server.accept()[0] as client:
    client.sendall(client.makefile("rb").read(256 << 10)[::-1])
"""


def check_port_forward(cli, name, *flags, passes_half_close=True):
    server = cli.start("exec", name, *flags, "--", "python", "-c", REVERSING_SERVER)
    remote = int(server.stdout.readline())
    forward = cli.start("port-forward", name, *flags, f":{remote}")
    line = forward.stdout.readline()
    address = "127.0.0.1", int(re.fullmatch(rf"127\.0\.0\.1:(\d+) -> \S+:{remote}\n", line)[1])

    if os.geteuid() == 0:
        reader = ["bash", "-c", f"head -c 1 </dev/tcp/127.0.0.1/{address[1]}"]
        assert subprocess.check_output(reader, user=NOBODY - 1, cwd="/") == b""
        await_text(forward.stderr, "refused a connection that came from another user")

    @contextlib.contextmanager
    def connect():
        """A socket belongs to the user who makes it."""
        own = os.geteuid()
        os.seteuid(cli.user or own)
        try:
            client = socket.create_connection(address)
        finally:
            os.seteuid(own)
        with client:
            yield client

    data = bytes(range(256)) * (1000 if passes_half_close else 1024)
    with connect() as client:
        client.sendall(data)
        if passes_half_close:
            client.shutdown(socket.SHUT_WR)
        is_exact = client.makefile("rb").read() == data[::-1]
        assert is_exact
    finish(server)

    with connect() as client:
        assert client.recv(1) == b""
    await_text(forward.stderr, f"port {remote} of pod")
    forward.send_signal(signal.SIGINT)
    finish(forward)


# The task needs the worker, and the job's result shows what was typed at each breakpoint.
WITH_BREAKPOINTS = """
import ray

@ray.remote(num_cpus=0, resources={"far": 1})
def double(numbers):
    breakpoint()
    return numbers[0] * 2

@ray.remote(num_cpus=0)
class Counter:
    def add(self, number):
        self.step = 1
        breakpoint()
        return number + self.step

ray.init()
counter = Counter.remote()
result = ray.get(counter.add.remote(double.remote([1])))
breakpoint()
print("RESULT", result)
"""


def check_debug(cli):
    """The cluster `shared` has a worker with the resources FAR."""
    project = cli.folder / "stops-project"
    project.mkdir()
    (project / "stops.py").write_text(WITH_BREAKPOINTS)
    (project / "sitecustomize.py").write_text("# This file comes before the debugger's.")
    run = cli.start_run(job_on("shared", "stops", "python stops.py"), "--working-dir", project)
    cli.apply(job_on("shared", "bystander", "sleep 600", submissionMode="HTTPMode"))
    await_text(run.stdout, "in double waits for `heliostat debug cluster/")

    eventually(lambda: cli.status("job", "bystander").get("jobStatus") == "RUNNING")
    other = cli.start("debug", "bystander")
    assert "waiting for a breakpoint()" in other.stderr.readline()
    cli("stop", "bystander")
    assert "job bystander has ended" in finish(other, 1).stderr

    typed = "p numbers\nnumbers[0] = 20\nc\nself.step = number // 20\nc\nresult *= 10\nc\n"
    session = cli("debug", "stops", given=typed)

    assert "-> return numbers[0] * 2\n(Pdb) [1]\n" in session.stdout
    stops = re.findall(r"at stops.py:\d+ in (\S+), in pod (\S+)", session.stderr)
    assert [function for function, _ in stops] == ["double", "add", "<module>"]
    assert "-worker-" in stops[0][1]
    await_text(run.stdout, "RESULT 420\n")
    finish(run)


def check_keep_on_failure(cli, manifest):
    """The driver of `manifest` writes /tmp/ray/clue and exits with 3."""
    name = manifest["metadata"]["name"]
    said = cli.run(manifest, "--keep-on-failure", code=3).stderr
    cluster = cli.status("job", name)["rayClusterName"]

    assert f"--keep-on-failure keeps cluster {cluster} for 30m; `heliostat delete cluster" in said
    assert f"`heliostat exec {name} -- bash`" in said
    assert cli("exec", name, "--", "cat", "/tmp/ray/clue").stdout == "found\n"
    for words in (["dashboard", name], ["port-forward", name, ":8265"]):
        command = cli.start(*words)
        assert "127.0.0.1:" in command.stdout.readline()
        command.terminate()
        finish(command)
    assert "has ended, and no breakpoint" in cli("debug", name, code=1).stderr

    cli("delete", "cluster", cluster)
    assert "has no cluster; it is Failed" in cli("exec", name, "--", "true", code=125).stderr


RAYS_CLIENTS = """
import asyncio
from ray.job_submission import JobSubmissionClient
from ray.util.state import list_nodes

async def main():
    client = JobSubmissionClient()
    job = client.submit_job(entrypoint="echo $((6 * 7))")
    print("".join([text async for text in client.tail_job_logs(job)]))
    print("heads:", len(list_nodes(filters=[("is_head_node", "=", True)])))

asyncio.run(main())
"""


def check_rays_clients(cli, address):
    """Uses a plain request, a WebSocket, and a request with a query."""
    env = {**cli.env, "RAY_ADDRESS": address}
    printed = subprocess.check_output([sys.executable, "-c", RAYS_CLIENTS], env=env, text=True)

    assert {"42", "heads: 1"} <= set(without_banner(printed).splitlines())
