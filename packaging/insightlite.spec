# PyInstaller's recipe. `packaging/freeze.py` runs it.
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

root = Path(SPECPATH).parent
analysis = Analysis(
    [str(root / "packaging" / "frozen_main.py")],
    pathex=[str(root), str(root / "packaging")],
    datas=[(str(root / "resources"), "insightlite/resources")],
    hiddenimports=collect_submodules("insightlite"),  # panes and commands are imported by name
    # readline is under the GPL; the rest is only large.
    excludes=["readline", "tkinter", "babel", "pytest", "hypothesis", "mypy", "psutil", "setuptools", "PIL", "yaml"],
)
# For the licences.
Path(workpath, "modules.txt").write_text(" ".join({name.partition(".")[0] for name, *_ in analysis.pure}), "utf-8")
archive, icon = PYZ(analysis.pure), str(root / "resources" / "icons" / "insightlite.ico")
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=has_console, icon=icon)
    for name, has_console in (("insightlite", True), ("insightlite-window", False))
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="insightlite")
