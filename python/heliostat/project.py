"""The files that a task needs."""

import os
import site
from pathlib import Path
from typing import Any


def module_name(file: Path) -> str:
    """By the packages that `file` lies in."""
    steps = [] if file.stem == "__init__" else [file.stem]
    for folder in file.parents:
        if not (folder / "__init__.py").exists():
            break
        steps.insert(0, folder.name)
    return ".".join(steps)


def root_of(file: Path, module: str) -> Path | None:
    """The folder from which `file` is imported as `module`. None for an installed package."""
    if any(map(file.is_relative_to, [*site.getsitepackages(), site.getusersitepackages()])):
        return None
    return file.parents[module.count(".") + (file.stem == "__init__")]


def excludes_in(root: Path) -> list[str]:
    """Flyte's ignore files, whose patterns start at the root, as git would spell them."""
    patterns = ["*.pyc", ".cache"]
    for file in (root / ".dockerignore", root / ".flyteignore"):
        lines = file.read_text(encoding="utf-8-sig").splitlines() if file.is_file() else []
        for line in map(str.strip, lines):
            if line and not line.startswith("#"):
                sign = "!" if line.startswith("!") else ""
                patterns.append(f"{sign}/{os.path.normpath(line.removeprefix(sign)).lstrip('/')}")
    return patterns


def anchor_paths(literals: Any) -> None:
    """Makes the relative paths in a protobuf message absolute, since the driver runs elsewhere."""
    for field, value in literals.ListFields():
        if field.name == "uri" and isinstance(value, str) and os.path.exists(value):
            literals.uri = os.path.abspath(value)
        elif field.message_type:
            if hasattr(value, "ListFields"):
                value = [value]
            for item in value.values() if hasattr(value, "values") else value:
                if hasattr(item, "ListFields"):
                    anchor_paths(item)
