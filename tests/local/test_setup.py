"""`heliostat setup`, with stand-ins for Ray's wheels. tests/package runs it on the real ones."""

import shutil
import signal

import pytest

from support.pythons import EXTRAS
from support.wheels import write_wheel


@pytest.fixture
def bare(cli):
    """With no Ray on PATH, and an index of one folder."""
    del cli.env["HELIOSTAT_PYTHON"]
    cli.env.update(PATH="/usr/bin:/bin", PIP_NO_INDEX="1", PIP_FIND_LINKS=str(cli.folder))
    assert not shutil.which("ray", path=cli.env["PATH"])
    return cli


def test_a_missing_ray_names_the_command_that_installs_it(bare):
    assert "Run `heliostat setup`" in bare("run", "--", "true", code=125).stderr
    assert "Run `heliostat setup`" in bare("doctor", code=1).stdout


def test_it_says_what_failed_and_a_second_try_carries_on(bare):
    # The exit code of pip must count even if the caller ignores SIGCHLD.
    failed = bare("setup", code=1, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))

    assert "No matching distribution found for ray" in failed.stderr
    assert "` exited with 1" in failed.stderr
    assert failed.stdout == ""
    assert "Run `heliostat setup`" in bare("run", "--", "true", code=125).stderr

    write_wheel(bare.folder, "ray", "__version__ = '1.0'")
    for name in EXTRAS:
        write_wheel(bare.folder, name, "")
    done = bare("setup", "--ray", "1.0", *EXTRAS)

    assert "Ray 1.0 is ready" in done.stderr
    assert done.stdout == f"{bare.home}/python/bin/python\n"


def test_a_machine_without_python_is_told_which_package(cli):
    cli.env["PATH"] = str(cli.folder)

    assert "apt install python3-venv" in cli("setup", code=1).stderr
