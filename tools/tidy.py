"""Runs clang-tidy on every C++ file, and fails if there is one that it cannot check.

The build folder's compile commands are unity batches, one for each target, so that the headers that
a target's files share are parsed and checked once. A batch that has passed is checked again only
when its command, the settings or any file that it includes has changed.
"""

import argparse
import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heliostat/tidy"


@dataclass(frozen=True)
class Batch:
    source: Path
    command: str
    files: list[Path]  # The source, and all that it includes.


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


@functools.cache
def real_path(name: str) -> Path:
    return Path(name).resolve()


@functools.cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def read_batches(build: Path) -> list[Batch]:
    database = build / "compile_commands.json"
    commands = {entry["file"]: entry["command"] for entry in json.loads(database.read_text())}
    scan = ["clang-scan-deps-19", "-format=experimental-full", f"-compilation-database={database}"]
    return [
        Batch(
            real_path(unit["input-file"]),
            commands[unit["input-file"]],
            [real_path(name) for name in unit["file-deps"]],
        )
        for scanned in json.loads(output_of(*scan))["translation-units"]
        for unit in scanned["commands"]
    ]


def stamp_of(batch: Batch, settings: str) -> Path:
    """The file that exists if the batch has passed as it now stands, in any checkout."""
    facts = [settings, batch.command, *(f"{file} {digest_of(file)}" for file in batch.files)]
    text = "\n".join(facts).replace(str(Path.cwd()), "")
    return CACHE / hashlib.sha256(text.encode()).hexdigest()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("files", type=Path, nargs="+", help="the files that must be checked")
    arguments = parser.parse_args()

    batches = read_batches(arguments.build)
    covered = {file for batch in batches for file in batch.files}
    if unchecked := [file for file in arguments.files if file.resolve() not in covered]:
        for file in unchecked:
            print(f"{file}: clang-tidy cannot check this file, because no target compiles it")
        return 1

    # The other lines of --version name this machine's processor, which does not affect a result.
    version = next(line for line in output_of(TIDY, "--version").splitlines() if "version" in line)
    settings = version + Path(".clang-tidy").read_text()
    due = [batch for batch in batches if not stamp_of(batch, settings).exists()]
    CACHE.mkdir(parents=True, exist_ok=True)

    def passes(batch: Batch) -> bool:
        command = [TIDY, "--quiet", "--config-file=.clang-tidy", "-p", arguments.build]
        result = subprocess.run([*command, batch.source], capture_output=True, text=True)
        if result.returncode:
            print(result.stdout or result.stderr, flush=True)
            return False
        stamp_of(batch, settings).touch()
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, due)).count(False)
    print(
        f"clang-tidy: {len(arguments.files)} files in {len(batches)} batches, of which "
        f"{len(batches) - len(due)} had passed before and {failures} failed"
    )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
