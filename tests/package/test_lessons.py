"""An ordinary user follows all three lessons on a bare Debian, with nothing but dist/.

The installation steps run first, with the network. The rest runs inside tools/test-cluster, which
has no route out, and where a real registry takes the place of the reader's own.
"""

import json
import shlex
import shutil
import subprocess

import pytest

from support.cli import CHECKOUT, eventually
from support.release import DIST, attempt, shell
from support.transcript import DOCS, installation, reading

pytestmark = pytest.mark.timeout(3600)

LESSONS = [DOCS / f"lessons/{name}.md" for name in ("first-job", "kubernetes", "serve-a-model")]
TEST_CLUSTER = CHECKOUT / "tools/test-cluster"
INSIDE = [TEST_CLUSTER, "exec"]
REGISTRY = "localhost:5000"


@pytest.fixture
def kubeconfig():
    shell(TEST_CLUSTER, "up")
    try:
        view = ["kubectl", "config", "view", "--minify", "--flatten", "-o", "json"]
        config = json.loads(shell(*INSIDE, *view))
        config["contexts"][0]["name"] = config["current-context"] = "my-cluster"
        yield json.dumps(config)
    finally:
        shell(TEST_CLUSTER, "down")


@pytest.fixture
def registry(debian, kubeconfig):
    """It is only unpacked, since its package would start it on every interface."""
    debian("apt-get -qq update; cd /opt; apt-get -qq download docker-registry; dpkg -x *.deb .")
    settings = {"version": 0.1, "http": {"addr": REGISTRY}, "storage": {"inmemory": {}}}
    (debian.root / "opt/registry.yaml").write_text(json.dumps(settings))
    serve = debian.command("/opt/usr/bin/docker-registry serve /opt/registry.yaml &>/dev/null")
    subprocess.Popen([*INSIDE, *serve])  # It ends with the cluster.
    eventually(lambda: attempt(*INSIDE, "bash", "-c", "</dev/tcp/localhost/5000").returncode == 0)


def as_reader(script):
    return f"runuser -u ada -- bash -ec {shlex.quote('cd; ' + script)}"


def test_each_lesson_works_as_written(debian, kubeconfig, registry):
    debian("apt-get -qq update; apt-get -qq install sudo; useradd --create-home ada")
    (debian.root / "etc/sudoers.d/ada").write_text("ada ALL=NOPASSWD: ALL\n")
    home = debian.root / "home/ada"
    shutil.copytree(DIST, home / "dist")
    (home / ".kube").mkdir()
    (home / ".kube/config").write_text(kubeconfig)
    debian(as_reader("".join(map(installation, LESSONS))))
    plain_http = f'[[registry]]\nlocation = "{REGISTRY}"\ninsecure = true\n'
    (debian.root / "etc/containers/registries.conf").write_text(plain_http)

    terminal = [*INSIDE, *debian.command(as_reader("source ray-env/bin/activate; bash"))]
    with reading(terminal, values={"registry.example.com": REGISTRY}) as reader:
        for lesson in LESSONS:
            reader.run("cd")
            reader.follow(lesson)
