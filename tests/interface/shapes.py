"""Records what a program can rely on: options, exit statuses, JSON keys and types, CSV headers, and DataFrame columns.

It uses only the public interface, so it can be run against a release to write that release's snapshot:

    python -m tests.interface.inputs FOLDER
    PYTHONPATH=RELEASE python -P tests/interface/shapes.py FOLDER > tests/interface/COMMIT.json
"""

import contextlib
import csv
import inspect
import io
import json
import re
import sys
import warnings
from pathlib import Path

import insightlite
from insightlite.cli import main

TABLES = (
    *("events", "pipes", "lines", "instructions", "addresses", "findings", "critical-path"),
    *("launches", "host", "counters", "loads", "memory", "roofline"),
)
# The keys below these are the profile's own names.
_FREE_KEYS = ("metrics", "settings", "percentiles_us")
_KEPT_VALUES = (".schema", ".kind", ".table", ".class", ".ph", "findings[].rule")


def outcome_of(*arguments):
    output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(io.StringIO()):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        output.flush()
    return status, output.buffer.getvalue().decode()


def keys_of(value, path=""):
    """Each key's path, alone and with its type. Null is no type: any figure may be unknown."""
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, f"{path}[]")}
    if isinstance(value, dict):
        items = [] if path.endswith(_FREE_KEYS) else value.items()
        return {key for name, item in items for key in {f"{path}.{name}", *keys_of(item, f"{path}.{name}")}}
    if path.endswith(_KEPT_VALUES):
        return {f"{path}={value}"}
    kind = {bool: "flag", int: "number", float: "number", str: "text"}.get(type(value))
    return {f"{path}:{kind}"} if kind else set()


def json_shape(*arguments):
    status, output = outcome_of(*arguments)
    return {"status": status, "keys": sorted(keys_of(json.loads(output))) if output and status != 2 else []}


def csv_shape(*arguments):
    status, output = outcome_of(*arguments)
    return {"status": status, "columns": next(csv.reader(io.StringIO(output)), [])}


def frame_shape(make):
    try:
        return {"status": 0, "columns": [f"{name}:{dtype}" for name, dtype in make().dtypes.items()]}
    except insightlite.InputError:
        return {"status": 2}


def shapes_of_profile(path):
    shapes = {name: json_shape(name, path, "--json") for name in ("summary", "lines", "details", "diagnose", "runs")}
    shapes["compare"] = json_shape("compare", path, path, "--json")
    shapes["gate"] = {"status": outcome_of("compare", path, path, "--fail-slower", 5)[0]}
    shapes["report"] = {"status": outcome_of("report", path, "-o", "-")[0]}
    shapes["export"] = csv_shape("export", path, "-o", "-")
    shapes["perfetto"] = json_shape("export", path, "--format", "perfetto", "-o", "-")
    for table in TABLES:
        shapes[f"{table}.csv"] = csv_shape("export", path, "--table", table, "-o", "-")
        shapes[f"{table}.json"] = json_shape("export", path, "--table", table, "--format", "json", "-o", "-")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        profile = insightlite.load(path)
    for name in ("events", "pipes", "lines", "findings", "launches", "counters"):
        shapes[f"Profile.{name}"] = frame_shape(getattr(profile, name))
    comparison = insightlite.compare(profile, profile)
    for name in ("lines", "findings", "critical_path", "pipes", "waits", "cores", "instructions", "kernels", "figures"):
        shapes[f"Comparison.{name}"] = frame_shape(getattr(comparison, name))
    return shapes


def shapes_of_program(folder):
    shapes = {}
    for command in re.findall(r"^    (\w+)", outcome_of("--help")[1], re.MULTILINE):
        usage = outcome_of(command, "--help")[1]
        choices = [choice for group in re.findall(r"\{([\w,-]+)\}", usage) for choice in group.split(",")]
        shapes[f"{command} --help"] = {"keys": sorted({*re.findall(r"(?<=[ \[])--?[a-z][\w-]*", usage), *choices})}
    functions = {"load": insightlite.load, "compare": insightlite.compare}
    for owner in (insightlite.Profile, insightlite.Comparison):
        functions |= {f"{owner.__name__}.{name}": value for name, value in vars(owner).items() if name[0] != "_"}
    for name, function in functions.items():
        parameters = [] if isinstance(function, property) else inspect.signature(function).parameters.values()
        shapes[name] = {
            "columns": [each.name for each in parameters if each.kind is not each.KEYWORD_ONLY],
            "keys": sorted(each.name for each in parameters),
        }
    shapes["__all__"] = {"keys": sorted(insightlite.__all__)}
    shapes["verify"] = json_shape("verify", folder / ".expected", folder / ".actual", "--dtype", "int8", "--json")
    shapes["slower"] = json_shape("compare", folder / "clean", folder / "printf", "--fail-slower", 5, "--json")
    shapes["missing"] = json_shape("summary", folder / "missing", "--json")
    shapes["usage"] = json_shape("summary", "--no-such-option")
    return shapes


if __name__ == "__main__":
    root = Path(sys.argv[1])
    kinds = {path.name: shapes_of_profile(path) for path in sorted(root.glob("[!.]*"))}
    # Most shapes are those of many kinds of profile, so each is written once, with the places that have it.
    places = {}
    for kind, shapes in {"program": shapes_of_program(root), **kinds}.items():
        for name, shape in shapes.items():
            places.setdefault(json.dumps(shape), []).append(f"{kind}/{name}")
    print("[\n" + ",\n".join(f"[{json.dumps(where)},\n {shape}]" for shape, where in places.items()) + "\n]")
