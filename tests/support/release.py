"""What ./dev package makes."""

import subprocess
import tomllib

from support.cli import CHECKOUT

DIST = CHECKOUT / "dist"
OFFLINE = CHECKOUT / "tools/offline"
VERSION = tomllib.loads((CHECKOUT / "python/pyproject.toml").read_text())["project"]["version"]


def attempt(*words, **options):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)


def shell(*words, **options):
    """The output of a command that must succeed."""
    result = attempt(*words, **options)
    assert result.returncode == 0, f"{words}\n{result.stdout[-5000:]}\n{result.stderr[-5000:]}"
    return result.stdout
