"""What ./dev package makes, and the release before it."""

import subprocess

import yaml

from support.cli import CHECKOUT

DIST = CHECKOUT / "dist"
OFFLINE = CHECKOUT / "tools/offline"
VERSION = yaml.safe_load((CHECKOUT / "deploy/chart/Chart.yaml").read_text())["version"]
# A checkout of the last release, with its programs and images built.
LAST_RELEASE = CHECKOUT / "build/last-release"


def attempt(*words, **options):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)


def shell(*words, **options):
    """The output of a command that must succeed."""
    result = attempt(*words, **options)
    assert result.returncode == 0, f"{words}\n{result.stdout[-5000:]}\n{result.stderr[-5000:]}"
    return result.stdout
