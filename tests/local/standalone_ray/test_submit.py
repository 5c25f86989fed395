"""The submitter, against a plain Ray cluster that asks for a token."""

import functools
import json
import shlex
import signal
import socket
import ssl
import subprocess
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.cli import PATIENCE, PROGRAM, await_line, eventually, finish, without_banner
from support.fault_proxy import FaultProxy, serving
from support.standalone_ray import (
    PORT,
    SUBMIT,
    Dashboard,
    address,
    await_completion_event,
    start,
    submit,
)

ray = Dashboard()


def output(result):
    """The driver's own lines: Ray adds one to the log."""
    lines = result.stdout.decode().splitlines()
    return [line for line in lines if "Runtime env is setting up" not in line]


def complaint(result):
    assert result.stdout == b""
    (line,) = result.stderr.decode().splitlines()
    return line


def awaiting(path):
    return f"until [ -e {path} ]; do sleep 0.05; done"


def test_one_driver_and_an_exact_log_through_every_fault(tmp_path, nodes):
    first = b"bad \xff\xfe\0\nbar\r50%\r\n" + b"0123456789" * 1_000_000 + b"\nhalf \xe2\x82"
    last = b"\xac\n" + bytes(range(256)) * 4000 + b"no final newline"
    (tmp_path / "first").write_bytes(first)
    (tmp_path / "last").write_bytes(last)
    driver = f"cd {tmp_path}; echo start >>starts; cat first; {awaiting('go')}; cat last"
    proxy = FaultProxy(
        PORT,
        submit=["request", "reply"],
        file=[
            (7, "close"),
            (3_000_000, "reset"),
            (100, "close"),
            (7_000_001, "clean"),
            (9_000_000, "close"),
            # The log is long enough for these only once the driver has gone on.
            (10_200_000, "reset"),
            (10_500_000, "close"),
        ],
    )

    with serving(proxy), (tmp_path / "out").open("wb") as out:
        process = start(
            f"{address(proxy)}/behind", "--submission-id=exact", "--", driver, stdout=out
        )
        eventually(lambda: process.poll() is not None or len(proxy.pending("file")) <= 2)
        (tmp_path / "go").touch()
        assert process.wait(PATIENCE) == 0, process.stderr.read()

    printed = (tmp_path / "out").read_bytes()
    (rays_log,) = nodes[0].glob("session_2*/logs/job-driver-exact.log")
    is_exact = printed == rays_log.read_bytes() and without_banner(printed).endswith(first + last)
    assert is_exact
    assert (tmp_path / "starts").read_text() == "start\n"
    assert proxy.pending("jobs") == proxy.pending("file") == []
    assert b"incomplete" not in process.communicate()[1]


def test_it_finds_its_job_though_no_reply_to_a_submission_ever_comes():
    with serving(FaultProxy(PORT, submit=["reply"] * 1000)) as proxy:
        assert output(submit(address(proxy), "--", "echo once")) == ["once"]
    assert len(proxy.pending("jobs")) == 999


def test_it_exits_with_the_drivers_code_and_a_duplicate_id_attaches():
    flag = "--submission-id=an id & more"
    first = submit(flag, "--", "echo first; exit 7", code=7, program=[PROGRAM, "submit"])
    again = submit(flag, "--", "echo second", code=7)
    watched = submit(flag, "--log-only")

    assert output(first) == ["first"]
    assert again.stdout == watched.stdout == first.stdout
    assert b"failed" in first.stderr
    assert b"already been submitted" in again.stderr
    assert watched.stderr == b"heliostat-submit: job an id & more failed\n"


def test_a_job_that_never_ran_gives_125():
    result = submit("--runtime-env-json", '{"env_vars": 3}', "--", "true", code=125)
    assert b"env_vars" in result.stderr


def test_a_job_outlives_its_submitters_and_a_stopped_one_gives_130():
    watcher = start("--log-only", RAY_JOB_SUBMISSION_ID="long")
    command = ["--submission-id=long", "--", "echo up; exec sleep 600"]
    assert submit("--no-wait", *command).stdout == b"long\n"
    evicted, attached = start(*command), start(*command)
    for process in (evicted, attached):
        await_line(process.stdout, b"up")

    evicted.terminate()
    finish(evicted, 143)
    assert ray.status("long") == "RUNNING"
    ray("POST", "/api/jobs/long/stop")

    assert b"was stopped" in finish(attached, 130).stderr
    assert output(finish(watcher)) == ["up"]


def test_several_words_reach_the_program_unchanged():
    words = ["two words", "it's", "$HOME", "*", "a\\b", "print(1)", "", "&&", "é"]
    assert output(submit("--", "printf", "<%s>\\n", *words)) == [f"<{word}>" for word in words]


def test_as_kuberays_submitter_it_joins_words_and_keeps_the_two_strings(tmp_path):
    (tmp_path / "submitter").symlink_to(SUBMIT)
    light = functools.partial(
        submit,
        *["--entrypoint-num-cpus", "0.5", "--", "echo", "$((1+1))", "&&", "exit 3"],
        code=3,
        program=[tmp_path / "submitter"],
        RAY_DASHBOARD_ADDRESS=f"127.0.0.1:{PORT}",
        RAY_JOB_SUBMISSION_ID="light",
    )

    assert output(light()) == ["SUCC -- Job 'light' submitted successfully", "2"]
    assert output(light()) == ["INFO -- Job 'light' has already been submitted, tailing logs.", "2"]


@pytest.mark.parametrize("form", ["file", "json"])
def test_the_runtime_env_arrives_unchanged(tmp_path, form):
    env = {"env_vars": {"A": 'é "b" \\ $NOT_SET', "B": "1.0"}}
    file = tmp_path / "env.yaml"
    file.write_bytes("\ufeffenv_vars:\r\n  A: é \"b\" \\ $NOT_SET\r\n  B: '1.0'\r\n".encode())
    flags = ["--runtime-env", file] if form == "file" else ["--runtime-env-json", json.dumps(env)]

    result = submit(*flags, '--metadata-json={"a": "b"}', f"--submission-id={form}", "printenv B")

    assert output(result) == ["1.0"]
    job = ray("GET", f"/api/jobs/{form}")
    assert (job["runtime_env"], job["metadata"]) == (env, {"a": "b"})


@pytest.mark.parametrize(("drivers_code", "code"), [(4, 4), (0, 125)])
def test_output_that_cannot_be_written_is_reported_and_is_no_success(drivers_code, code):
    with open("/dev/full", "wb") as full:
        process = start("--", f"echo lost; exit {drivers_code}", stdout=full)
    assert process.communicate()[1].count(b"the rest of the log is dropped") == 1
    assert process.returncode == code


def test_tls_is_verified_as_asked(tmp_path):
    for name in ("front", "other"):
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
            f"-subj /CN={name} -addext subjectAltName=IP:127.0.0.1 "
            f"-keyout {name}.key -out {name}.pem"
        )
        subprocess.run(shlex.split(command), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "front.pem", tmp_path / "front.key")
    trusting = f"--verify={tmp_path}/front.pem"
    job = ["--submission-id=tls", "--", "seq 20000"]

    with serving(FaultProxy(PORT), tls) as front:
        at = address(front, "https")
        for flags in (
            [at],
            [at, f"--verify={tmp_path}/other.pem"],
            [at.replace("127.0.0.1", "localhost"), trusting],
        ):
            assert "is not trusted" in complaint(submit(*flags, *job, code=125))
        assert ray.status("tls") == "unknown"
        for choice in (trusting, "--verify=false"):
            assert output(submit(at, choice, *job)) == [str(n + 1) for n in range(20000)]


@pytest.mark.parametrize("flag", ["--runtime-env-json", "--metadata-json", "--headers"])
def test_bad_json_is_named_and_not_echoed(flag):
    line = complaint(submit(flag, '{"KEY": "hunter2",}', "--", "true", code=2))
    assert f"{flag}: bad JSON" in line
    assert "hunter2" not in line


def test_a_request_that_ray_refuses():
    line = complaint(submit("--metadata-json", '{"a": 1}', "--", "true", code=125))
    assert "Ray did not accept the job" in line


@pytest.mark.parametrize(
    ("token", "expected"), [("hunter2", "Ray refuses the token"), ("", "Ray asks for a token")]
)
def test_a_refused_token(token, expected):
    assert complaint(submit("--", "true", code=125, RAY_AUTH_TOKEN=token)).endswith(expected)


@pytest.mark.parametrize("page", ["elsewhere", "api/version", "api/version/index.html"])
def test_a_web_server_that_is_not_ray(tmp_path, page):
    """It answers 404, 200 and 301."""
    (tmp_path / page).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / page).write_text("<html>\n</html>")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), handler)) as server:
        line = complaint(submit(address(server), "--", "true", code=125))
    assert line.endswith("the answer is not from a Ray dashboard")


def test_a_port_that_is_closed_or_speaks_no_http():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for port in (closed.getsockname()[1], 6379):
            flags = [f"--address=127.0.0.1:{port}", "--connect-timeout=500ms"]
            line = complaint(submit(*flags, "--", "true", code=125))
            assert f"cannot use the dashboard at 127.0.0.1:{port}" in line


def test_a_head_that_has_forgotten_the_job(tmp_path):
    process = start("--submission-id=lost", "--", f"echo up; {awaiting(tmp_path / 'go')}")
    await_line(process.stdout, b"up")
    process.send_signal(signal.SIGSTOP)
    (tmp_path / "go").touch()
    eventually(lambda: ray.status("lost") == "SUCCEEDED")
    await_completion_event(ray.read, "lost")
    ray("DELETE", "/api/jobs/lost")
    process.send_signal(signal.SIGCONT)

    last_line = finish(process, 125).stderr.splitlines()[-1]

    assert last_line == b"heliostat-submit: job lost is lost: Ray no longer has a record of it"
    assert ray.status("lost") == "unknown"


def test_a_long_log_is_exact_across_the_switch_to_the_agent():
    count = 5_000_000

    # The dashboard would never send all of it.
    with serving(FaultProxy(PORT, file=[(1_000_000, "reset")] * 1000)) as proxy:
        printed = submit(address(proxy), "--", "seq", count).stdout

    assert printed.endswith(b"".join(b"%d\n" % (number + 1) for number in range(count)))
    assert printed.count(b"\n1\n2\n3\n") == 1
