"""The manual's reference pages say what the code has, and a broken link fails the site's build."""

import re
import sys

import pytest

from support.cli import CHECKOUT
from support.release import VERSION, attempt, shell
from support.transcript import DOCS

CAMEL_CASE = r"[A-Z][A-Za-z]+"


def in_code(pattern, *globs):
    files = [path for glob in globs for path in (CHECKOUT / "src").glob(glob)]
    code = "".join(path.read_text() for path in files if "_test" not in path.name)
    found = set(re.findall(pattern, code))
    assert found
    return found


def in_first_columns(page, pattern):
    cells = re.findall(r"^\| (.*?) \|", (DOCS / "reference" / page).read_text(), re.MULTILINE)
    return set(re.findall(f"`({pattern})`", " ".join(cells)))


def test_the_flags_are_those_of_the_help():
    generated = shell(sys.executable, CHECKOUT / "tools/flags_page.py")

    assert "--working-dir DIR" in generated
    page = DOCS / "reference/flags.md"
    assert page.read_text() == generated, f"run tools/flags_page.py >{page}"


def test_the_annotations_are_those_of_the_code():
    name = r"heliostat/[a-z-]+"
    documented = re.findall(name, (DOCS / "reference/annotations.md").read_text())

    assert set(documented) == in_code(f'"({name})', "**/*.h", "**/*.cc")


def test_the_diagnoses_are_those_of_the_code():
    causes = in_code(r'const char\* k\w+ = "(\w+)"', "plan/diagnosis/diagnose.h")

    assert in_first_columns("diagnoses.md", CAMEL_CASE) == causes


def test_the_lint_rules_are_those_of_the_code():
    name = f'"({CAMEL_CASE})"'
    reported = in_code(
        r"(?:Under\(|Error\(|AboutNoFile\(|[rR]ule = )" + name, "api/**/*.*", "cli*/**/*.*"
    )
    reported |= in_code(name, "plan/lint/lint.*", "api/core/strict_rules.h")

    assert (
        reported
        <= in_first_columns("lint-rules.md", CAMEL_CASE)
        <= in_code(name, "**/*.cc", "**/*.h")
    )


def test_the_manual_installs_this_version():
    text = "".join(page.read_text() for page in DOCS.rglob("*.md"))

    assert set(re.findall(r"heliostat(?:-submit)?[-_:](\d+\.\d+\.\d+)", text)) == {VERSION}
    assert f"heliostat {VERSION} " in shell(CHECKOUT / "build/bin/heliostat", "--version")


@pytest.mark.parametrize(
    ("link", "code"), [("README.md#title", 0), ("README.md#absent", 1), ("absent.md", 1)]
)
def test_only_a_broken_link_fails_the_build_of_the_site(tmp_path, link, code):
    settings = (CHECKOUT / "mkdocs.yml").read_text().partition("\nnav:")[0]
    (tmp_path / "mkdocs.yml").write_text(settings)
    (tmp_path / "build/manual").mkdir(parents=True)
    (tmp_path / "build/manual/README.md").write_text(f"# Title\n\n[A link]({link})\n")

    built = attempt(CHECKOUT / "build/mkdocs/bin/mkdocs", "build", cwd=tmp_path)

    assert built.returncode == code, built.stderr
