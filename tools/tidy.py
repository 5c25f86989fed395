"""Runs clang-tidy on every C++ file that has not passed as it now stands.

A pass is remembered by a digest of the file, of our headers that it includes, and of the settings.
If more is due than fits the time allowed, the files that the last commits changed go first, and
the rest take turns from one commit to the next.
"""

import argparse
import concurrent.futures
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

TIDY = "clang-tidy-19"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heliostat/tidy"


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


@functools.cache
def includes_of(path: Path) -> list[Path]:
    names = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    found = (Path(root, name) for name in names for root in ("src", "tests"))
    return [header for header in found if header.exists()]


def with_headers(source: Path) -> list[Path]:
    files = [source]
    for file in files:
        files.extend(header for header in includes_of(file) if header not in files)
    return files


def stamp_for(source: Path, settings: str) -> Path:
    digest = hashlib.sha256(settings.encode())
    for file in with_headers(source):
        digest.update(f"{file}\0".encode() + file.read_bytes())
    return CACHE / digest.hexdigest()


def in_order_of_need(sources: list[Path]) -> list[Path]:
    changed = set(output_of("git", "diff", "--name-only", "HEAD~10").split())
    commit = output_of("git", "rev-parse", "HEAD")

    def need(source: Path) -> tuple[bool, bytes]:
        return str(source) not in changed, hashlib.sha256(f"{commit}{source}".encode()).digest()

    return sorted(sources, key=need)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("--minutes", type=float, default=4, help="start no file after this long")
    arguments = parser.parse_args()

    settings = output_of(TIDY, "--version") + Path(".clang-tidy").read_text()
    settings += Path("cmake/Toolchain.cmake").read_text()
    commands = json.loads((arguments.build / "compile_commands.json").read_text())
    compiled = {Path(command["file"]).relative_to(Path.cwd()) for command in commands}
    sources = sorted(source for source in compiled if not source.is_relative_to(arguments.build))
    stamps = {source: stamp_for(source, settings) for source in sources}
    due = in_order_of_need([source for source in sources if not stamps[source].exists()])
    deadline = time.monotonic() + arguments.minutes * 60
    CACHE.mkdir(parents=True, exist_ok=True)

    def check(source: Path) -> str:
        if time.monotonic() > deadline:
            return "left for another run"
        command = [TIDY, "--quiet", "-p", arguments.build, source]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode:
            print(result.stdout or result.stderr, flush=True)
            return "failed"
        stamps[source].touch()
        return "passed"

    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(check, due))
    counts = [f"{outcomes.count(outcome)} {outcome}" for outcome in sorted(set(outcomes))]
    print("clang-tidy:", ", ".join([f"{len(sources) - len(due)} passed before", *counts]))
    return int("failed" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
