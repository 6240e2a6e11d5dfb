"""What a program relied on in a release still holds. Keys, options and trailing columns may be added."""

import json
import re
from collections import defaultdict
from pathlib import Path

import pandas
import pytest

from tests.interface.inputs import write_every_kind
from tests.interface.shapes import shapes_of_profile, shapes_of_program

RELEASED = defaultdict(list)
for snapshot in Path(__file__).parent.glob("*.json"):
    for places, shape in json.loads(snapshot.read_text("utf-8")):
        for kind, name in (place.split("/") for place in places):
            RELEASED[kind].append((name, shape))

# A release wrote ticks where a trace needs microseconds. That is refused now, until the clock is set.
CORRECTED = {("ticks", "perfetto")}
# These had no findings, and pandas calls a text column with no rows an object.
GAINED_ROWS = ("application", "tasks", "tcu", "topsprof", "torch")


def as_in_any_pandas(columns):
    """Before pandas 3, text is of the type object."""
    return columns if pandas.__version__ >= "3" else [re.sub(":str$", ":object", column) for column in columns]


@pytest.mark.parametrize("kind", RELEASED)
def test_the_released_interface(tmp_path, kind):
    folder = write_every_kind(tmp_path)
    shapes = shapes_of_program(folder) if kind == "program" else shapes_of_profile(folder / kind)
    for name, released in RELEASED[kind]:
        shape, columns = shapes[name], released.get("columns", [])
        if released.get("status") == 2 and kind != "program" and name != "gate":
            continue  # what was refused may now be given
        if (kind, name) in CORRECTED:
            continue
        assert shape.get("status") == released.get("status"), name
        assert set(released.get("keys", ())) <= set(shape.get("keys", ())), name
        if kind in GAINED_ROWS and name in ("Profile.findings", "Comparison.findings"):
            shape = shape | {"columns": [re.sub(":str$", ":object", column) for column in shape["columns"]]}
        assert as_in_any_pandas(shape.get("columns", [])[: len(columns)]) == as_in_any_pandas(columns), name
