"""`python -m heliostat`: whether each installed Flyte is hooked. It exits 1 if one is not."""

import importlib
import sys

from heliostat import switch


def main() -> int:
    problems = []
    for package, plugin in (("flytekit", "flytekitplugins.ray"), ("flyte", "flyteplugins.ray")):
        try:
            importlib.import_module(plugin)
        except ModuleNotFoundError as missing:
            if not plugin.startswith(missing.name or plugin):
                problems.append(f"{plugin} cannot be imported: {missing}")
            continue
        not_loaded = f"{package} is not hooked, since heliostat.pth has not been read"
        if hindrance := switch.hindrances.get(package, not_loaded):
            problems.append(hindrance)
    if switch.is_off():
        problems.append("HELIOSTAT_FLYTE is off")
    if problems:
        sys.exit("; ".join(problems))
    print(
        f"Ray tasks of {' and '.join(switch.hindrances) or 'no installed Flyte'} run on Heliostat"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
