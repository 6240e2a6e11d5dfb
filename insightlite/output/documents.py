"""The `--json` documents. Their keys are a contract: add, never rename or remove."""

from pathlib import Path
from typing import Any

from insightlite.analysis.lines import LineCosts
from insightlite.analysis.pipes import PipeFigures, Summary
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.model.timeline import PS_PER_US

SCHEMA = 1

Document = dict[str, Any]


def empty_summary(profile: Profile) -> Document:
    """The keys that every kind of profile has."""
    return {
        "schema": SCHEMA,
        "kind": profile.run.kind,
        "name": profile.run.name,
        "duration_us": None,
        "clock_mhz": profile.clock.mhz if profile.clock else None,
        "instructions": None,
        "warnings": list(profile.warnings),
        "pipes": [],
        "cores": [],
        "launches": [],
    }


def summary_document(profile: Profile, summary: Summary) -> Document:
    return {
        **empty_summary(profile),
        "duration_us": _us(summary.duration_ps),
        "instructions": summary.instructions,
        "pipes": [_pipe(profile, pipe) for pipe in summary.pipes],
        "cores": [
            {
                "name": core.name,
                "span_us": _us(core.span_ps),
                "stub": core.is_stub,
                "utilisation": core.busy_ps / summary.duration_ps if summary.duration_ps else None,
                "pipes": [_pipe(profile, pipe) for pipe in core.pipes],
            }
            for core in summary.cores
        ],
    }


def lines_document(profile: Profile, costs: LineCosts) -> Document:
    return {
        "schema": SCHEMA,
        "warnings": list(profile.warnings),
        "lines": [
            {
                "file": line.frame.file,
                "line": line.frame.line,
                "instructions": line.instructions,
                "cycles": line.cycles,
                "time_us": _us(line.time_ps),
                "wait_us": None if profile.lacks_waits else _us(line.wait_ps),
                "inferred": line.inferred_ps > 0,
                "barrier_cycles": line.barrier_cycles,
            }
            for line in costs.user_lines
        ],
    }


def runs_document(runs: list[Run], unreadable: dict[Path, str]) -> Document:
    return {
        "schema": SCHEMA,
        "runs": [{"path": str(run.shown()), "kind": run.kind, "name": run.name} for run in runs],
        "unreadable": [{"path": str(path), "cause": cause} for path, cause in unreadable.items()],
    }


def of_known_times(content: Any, *profiles: Profile) -> Any:
    """With no clock, ticks stand in for times on the screen. A program must not take those for microseconds."""
    if not any(profile.lacks_clock for profile in profiles):
        return content
    if isinstance(content, dict):
        return {
            key: None if key.endswith("_us") else of_known_times(value, *profiles) for key, value in content.items()
        }
    return [of_known_times(value, *profiles) for value in content] if isinstance(content, list) else content


def _pipe(profile: Profile, pipe: PipeFigures) -> Document:
    return {
        "name": pipe.name,
        "instructions": pipe.instructions,
        "busy_us": _us(pipe.busy_ps),
        "wait_us": None if profile.lacks_waits else _us(pipe.wait_ps),
        "ratio": pipe.ratio,
    }


def _us(time_ps: int | None) -> float | None:
    return None if time_ps is None else time_ps / PS_PER_US
