"""The entry of both programs in the frozen folder."""

import sys
from pathlib import Path

if sys.argv[1:2] == ["--parse-worker"]:
    from insightlite.readers.trace.workers import serve

    serve(*sys.argv[2:4])
elif sys.platform == "win32" and sys.argv[1:] in (["--join-path"], ["--leave-path"]):  # for the installer
    from windows_path import set_on_path

    set_on_path(str(Path(sys.executable).parent), sys.argv[1] == "--join-path")
else:
    from insightlite.cli import main, window_main

    sys.exit(window_main() if Path(sys.executable).stem.endswith("-window") else main())
