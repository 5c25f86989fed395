"""What the docs say about the layout of the sources stays true."""

import re

from support.cli import CHECKOUT

SOURCES = CHECKOUT / "src"


def matches_in(folder, pattern):
    """Searches the C++ files. The Python files beside them run in pods."""
    files = [path for path in (SOURCES / folder).rglob("*") if path.suffix in (".cc", ".h")]
    files = [path for path in files if "_test" not in path.name]
    assert files
    return {path.name for path in files if re.search(pattern, path.read_text())}


def test_the_engine_names_no_kind():
    assert not matches_in("engine", r'Kind::k|"Ray(Job|Cluster|CronJob|Service)"')


def test_the_client_prints_nothing():
    assert not matches_in("client", r"STD(OUT|ERR)_FILENO|\bstd(out|err)\b|\bLog(Info|Warning)\(")


def test_the_tour_names_files_and_functions_that_exist():
    tour = (CHECKOUT / "docs/internals/tour.md").read_text()
    paths = re.findall(r"`([\w/]+/[\w.]*)`", tour)
    functions = re.findall(r"`((?:[A-Z][a-z]+){2,})`", tour)
    code = "".join(path.read_text() for path in SOURCES.rglob("*.cc"))

    assert paths
    assert functions
    assert not [p for p in paths if not ((SOURCES / p).exists() or (CHECKOUT / p).exists())]
    assert not [name for name in functions if name not in code]
