"""The entry of both programs in the frozen folder."""

import sys
from pathlib import Path

if sys.argv[1:2] == ["--parse-worker"]:
    from insightlite.readers.trace.workers import serve

    serve(*sys.argv[2:4])
else:
    from insightlite.cli import main, window_main

    sys.exit(window_main() if Path(sys.executable).stem.endswith("-window") else main())
