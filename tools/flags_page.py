#!/usr/bin/env python3
"""Prints docs/reference/flags.md, from the help of build/bin/heliostat."""

import re
import subprocess
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "build/bin/heliostat"
TARGET_FLAGS = r"^  (?:--context|--kubeconfig|-n, --namespace) .*\n"
INTRODUCTION = """# Flags

<!-- tools/flags_page.py generates this page. -->

This is the `--help` of each command, without `--context`, `--kubeconfig` and `--namespace`, which
[most commands share](commands.md)."""


def help_of(*command: str) -> str:
    return subprocess.check_output([PROGRAM, *command, "--help"], text=True)


def main() -> None:
    print(INTRODUCTION)
    for heading, rows in re.findall(r"^(\w.*):\n((?:  .*\n)+)", help_of(), re.MULTILINE):
        print(f"\n## {heading}")
        for command in (row.split()[0] for row in rows.splitlines()):
            summary, _, rest = help_of(command).partition("\n\n")
            own_flags = re.sub(TARGET_FLAGS, "", rest, flags=re.MULTILINE).replace("\n\n\n", "\n\n")
            print(f"\n### {command}\n\n{summary}\n\n```\n{own_flags}```")


if __name__ == "__main__":
    main()
