"""Compiles the scanner when the package is built or installed. Without a compiler, the package is pure Python."""

import os
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension

_SOURCES = "insightlite/readers/trace/native"


def compiled(root: Path, into: Path) -> Path | None:
    sources = [os.path.relpath(root / _SOURCES / name) for name in ("scanner.c", "module.c")]
    flags = ["/O2"] if sys.platform == "win32" else ["-O3", "-std=c11", "-g0"]
    module = Extension("insightlite._scanner", sources, extra_compile_args=flags, py_limited_api=True)
    command: Any = Distribution({"ext_modules": [module]}).get_command_obj("build_ext")
    with tempfile.TemporaryDirectory() as scratch:
        command.build_lib, command.build_temp, command.force = str(into), scratch, True
        try:
            command.ensure_finalized()
            command.run()
        except Exception as error:  # each platform's missing compiler has an error of its own
            print(f"The scanner is not compiled, so large traces open more slowly: {error}", file=sys.stderr)
            return None
    return Path(command.get_ext_fullpath(module.name))


class ScannerHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        is_editable = version == "editable"
        module = compiled(Path(self.root), Path(self.root if is_editable else self._scratch.name))
        if module and not is_editable:
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(pure_python=False, tag=f"cp310-abi3-{platform}")
            build_data["force_include"][str(module)] = f"insightlite/{module.name}"
