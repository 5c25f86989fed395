"""Each file in dist/, read by the tool that users will give it to."""

import json
import os
import re
import sys
import tarfile
import zipfile

import pytest

from support.cli import CHECKOUT
from support.release import DIST, VERSION, attempt, shell

PROCESSORS = ["amd64", "arm64"]
PROGRAMS = ["heliostat", "heliostat-submit"]
WHEELS = {
    processor: f"heliostat-{VERSION}-py3-none-manylinux2014_{machine}.whl"
    for processor, machine in [("amd64", "x86_64"), ("arm64", "aarch64")]
}


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_the_checksums_cover_every_file():
    checked = shell("sha256sum", "--check", "SHA256SUMS", cwd=DIST).replace(": OK", "").split()

    assert set(checked) == files_under(DIST) - {"SHA256SUMS"}
    assert set(checked) == {
        *(f"heliostat-{VERSION}-linux-{name}.tar.gz" for name in PROCESSORS),
        *(f"heliostat_{VERSION}_{name}.deb" for name in PROCESSORS),
        *(f"{name}-{VERSION}.oci.tar" for name in PROGRAMS),
        f"heliostat-{VERSION}.tgz",
        *WHEELS.values(),
    }


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_programs_are_static_and_name_their_commit(unpacked, program):
    commit = shell("git", "rev-parse", "--short=12", "HEAD", cwd=CHECKOUT).strip()
    expected = rf"{program} {VERSION} \(commit {commit}(-dirty)?\)\n"

    for name, runner in [("amd64", "env"), ("arm64", "qemu-aarch64-static")]:
        path = unpacked[name] / "bin" / program
        assert re.fullmatch(expected, shell(runner, path, "--version"))
        assert "INTERP" not in shell("readelf", "--program-headers", path)


@pytest.mark.parametrize("processor", PROCESSORS)
@pytest.mark.parametrize("program", PROGRAMS)
def test_each_image_holds_its_processors_program(unpacked, tmp_path, program, processor):
    archive = f"oci-archive:{DIST}/{program}-{VERSION}.oci.tar"

    shell("skopeo", f"--override-arch={processor}", "copy", archive, f"dir:{tmp_path}")

    [layer] = json.loads((tmp_path / "manifest.json").read_text())["layers"]
    with tarfile.open(tmp_path / layer["digest"].removeprefix("sha256:")) as tar:
        found = tar.extractfile(program).read()
    assert found == (unpacked[processor] / "bin" / program).read_bytes()


@pytest.mark.parametrize("processor", PROCESSORS)
def test_each_deb_holds_its_processors_programs(unpacked, tmp_path, processor):
    deb = DIST / f"heliostat_{VERSION}_{processor}.deb"

    shell("dpkg-deb", "--extract", deb, tmp_path)

    assert shell("dpkg-deb", "--field", deb, "Architecture") == f"{processor}\n"
    assert shell("diff", "--recursive", tmp_path / "usr/bin", unpacked[processor] / "bin") == ""


@pytest.mark.parametrize("processor", PROCESSORS)
def test_each_wheel_holds_what_its_processors_tarball_does(unpacked, tmp_path, processor):
    zipfile.ZipFile(DIST / WHEELS[processor]).extractall(tmp_path)

    data = tmp_path / f"heliostat-{VERSION}.data"
    assert shell("diff", "--recursive", data / "scripts", unpacked[processor] / "bin") == ""
    assert shell("diff", "--recursive", data / "data/share", unpacked[processor] / "share") == ""


def test_cmake_installs_what_the_tarball_has(unpacked, tmp_path):
    shell("cmake", "--install", CHECKOUT / "build/release", "--prefix", tmp_path)

    packed = {name for name in files_under(unpacked["amd64"]) if "third-party" not in name}
    assert files_under(tmp_path) == packed


def test_the_chart_makes_what_its_source_does():
    def made(chart):
        return shell("helm", "template", "heliostat", chart, "--include-crds")

    packed = made(DIST / f"heliostat-{VERSION}.tgz")

    assert packed == made(CHECKOUT / "deploy/chart")
    assert f"heliostat:{VERSION}" in packed
    assert "--crds-only" in packed


@pytest.mark.parametrize(
    ("source", "has_program"),
    [(DIST / WHEELS["amd64"], True), (f"git+file://{CHECKOUT}#subdirectory=python", False)],
)
def test_the_python_package_installs(tmp_path, source, has_program):
    shell(sys.executable, "-m", "venv", tmp_path)

    shell(tmp_path / "bin/pip", "install", source)

    # Its .pth file loads it into every interpreter.
    probe = "import sys; print(sys.modules['heliostat'].__file__)"
    assert shell(tmp_path / "bin/python", "-c", probe, cwd=tmp_path).startswith(str(tmp_path))
    assert f"Version: {VERSION}\n" in shell(tmp_path / "bin/pip", "show", "heliostat")
    assert (tmp_path / "bin/heliostat").exists() == has_program


def test_each_command_has_a_man_page_with_its_flags(unpacked):
    prefix = unpacked["amd64"]
    commands = re.findall(r"^  ([\w-]+) ", shell(prefix / "bin/heliostat", "--help"), re.MULTILINE)

    def page(name):
        shown = attempt("man", "--warnings", "-M", prefix / "share/man", name)
        assert (shown.returncode, shown.stderr) == (0, "")
        return " ".join(shown.stdout.split())

    assert "run" in commands
    for command in commands:
        assert f"heliostat-{command}(1)" in page("heliostat")
        text = page(f"heliostat-{command}")
        for line in shell(prefix / "bin/heliostat", command, "--help").splitlines()[4:]:
            assert " ".join(line.split()) in text


SHELLS = {
    "bash": ("bash --norc -i", "source {share}/bash-completion/completions/heliostat"),
    "zsh": ("zsh -fi", "fpath+=({share}/zsh/site-functions); autoload compinit; compinit -uD"),
    "fish": ("fish -Ni", "source {share}/fish/vendor_completions.d/heliostat.fish"),
}


@pytest.mark.parametrize("name", SHELLS)
def test_tab_completes_in_each_shell(unpacked, tmp_path, name):
    prefix = unpacked["amd64"]
    command, setup = SHELLS[name]
    (tmp_path / "sample.yaml").write_text((CHECKOUT / "examples/pi.yaml").read_text())
    typed = [
        setup.format(share=prefix / "share"),
        "heliostat rend\t --outp\t j\t samp\t >made",
        "exit",
    ]
    env = {"PATH": f"{prefix}/bin:{os.defpath}", "HOME": str(tmp_path), "TERM": "xterm"}

    keys = "\n".join(typed) + "\n"
    shell("script", "-qc", command, "/dev/null", input=keys, cwd=tmp_path, env=env, timeout=60)

    assert json.loads((tmp_path / "made").read_text())["kind"] == "List"
