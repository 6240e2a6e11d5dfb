"""Coverage-guided fuzzing, outside CI: `pip install atheris`, then `python -m tests.fuzz TARGET FOLDER [SECONDS]`.

Any exception but InputError is a find. Its input is left in FOLDER; add it to tests/readers/test_fuzz_finds.py.
"""

import os
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["insightlite"]):
    from tests.fuzz import targets

name, folder, seconds = sys.argv[1], Path(sys.argv[2]), [*sys.argv, "600"][3]
os.environ["INSIGHTLITE_CACHE_DIR"] = os.environ["INSIGHTLITE_CONFIG_DIR"] = str(folder / "own")
(corpus := folder / name).mkdir(parents=True, exist_ok=True)
for index, seed in enumerate(targets.seeds(name, folder / "seeds")):
    (corpus / f"seed{index}").write_bytes(seed)
options = [f"-max_total_time={seconds}", "-max_len=20000", "-timeout=10", f"-artifact_prefix={folder}/{name}-"]
atheris.Setup([sys.argv[0], str(corpus), *options], lambda data: targets.attempt(name, data, folder / f"work-{name}"))
atheris.Fuzz()
