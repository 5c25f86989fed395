"""Adapts each of Flyte's Ray plugins as soon as it has been imported.

heliostat.pth imports this into every interpreter of the environment, so it imports next to nothing.
Flyte's own entry points would not do: Flyte 2 can skip them, and only logs their failures.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

ADAPTERS = {
    "flytekitplugins.ray.task": "heliostat.flyte1",
    "flyteplugins.ray.task": "heliostat.flyte2",
}


class PluginFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in ADAPTERS:
            return None
        import importlib

        others = (finder for finder in sys.meta_path if not isinstance(finder, PluginFinder))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is None or spec.loader is None:
            return None
        run_module = spec.loader.exec_module

        def run_and_adapt(module: ModuleType) -> None:
            run_module(module)
            importlib.import_module(ADAPTERS[name]).adapt(module)

        vars(spec.loader)["exec_module"] = run_and_adapt
        return spec


sys.meta_path.insert(0, PluginFinder())
