"""Virtual environments that a test may change."""

import shutil
import sysconfig
import venv
from pathlib import Path

from support import ray_stand_in

# What ray[default] installs beside Ray, and Heliostat looks for.
EXTRAS = ["aiohttp", "aiohttp_cors", "grpc", "opencensus", "prometheus_client"]
STAND_IN = Path(ray_stand_in.__file__)


def make_environment(folder, ray=None, extras=EXTRAS):
    """Makes a venv, with an empty Ray of version `ray` if given. Returns the folder for Ray."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    if ray:
        for name in extras:
            (packages / f"{name}.py").touch()
        (packages / "ray").mkdir()
        (packages / "ray/__init__.py").write_text(f"__version__ = {ray!r}\n")
    return packages / "ray"


def borrow_real_ray(folder):
    """Makes an environment that uses the tests' own packages, and returns its bin folder."""
    packages = make_environment(folder).parent
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copy(Path(sysconfig.get_path("scripts")) / "ray", folder / "bin")
    return folder / "bin"


def install_stand_in(folder):
    """Makes an environment whose `ray start` is ray_stand_in.py, and returns its interpreter."""
    package = make_environment(folder, ray_stand_in.VERSION)
    modules = {
        "scripts/scripts.py": STAND_IN.read_text(),
        # Under isolation none, a worker replaces these three names.
        "_private/ray_constants.py": "ENABLE_RAY_CLUSTER = False",
        "_private/services.py": "get_node_ip_address = None",
        "_private/node.py": "class Node: pass",
    }
    for name, source in modules.items():
        (package / name).parent.mkdir(exist_ok=True)
        (package / name).write_text(source)
    python, ray = folder / "bin/python", folder / "bin/ray"
    ray.write_text(f"#!{python}\nfrom ray.scripts.scripts import main\nmain()\n")
    ray.chmod(0o755)
    return python
