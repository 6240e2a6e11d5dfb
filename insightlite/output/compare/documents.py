"""The `--json` document of a comparison. Its keys are a contract: add, never rename or remove."""

from collections.abc import Sequence

from insightlite.analysis.compare.comparison import Comparison, Step, speedup_of
from insightlite.analysis.compare.figures import Change
from insightlite.analysis.compare.findings import FindingChange
from insightlite.analysis.compare.lines import LineChange
from insightlite.analysis.findings.finding import Finding
from insightlite.model.timeline import PS_PER_US
from insightlite.output import finding_phrases
from insightlite.output.compare.tables import figure_changes
from insightlite.output.documents import SCHEMA, Document, of_known_times
from insightlite.support.i18n import english_for_scripts

# The tables of named times, and what stands beside each time.
BESIDE = {
    "critical_path": "ratio",
    "pipes": "ratio",
    "waits": "ratio",
    "cores": "",
    "instructions": "count",
    "kernels": "count",
}
LINE_KEYS = (
    *("file", "before_file", "before_line", "after_line", "edit", "code"),
    *(f"{side}_{key}" for key in ("us", "wait_us", "critical_us", "instructions") for side in ("before", "after")),
)
FINDING_KEYS = (
    "status",
    "rule",
    "severity",
    "title",
    "file",
    "before_line",
    "after_line",
    "before_gain_us",
    "after_gain_us",
)
FIGURE_KEYS = ("table", "name", "unit", "before", "after")


def change_keys(table: str) -> tuple[str, ...]:
    return (
        "name",
        "before_us",
        "after_us",
        *(f"{side}_{BESIDE[table]}" for side in ("before", "after") if BESIDE[table]),
    )


def comparison_document(comparison: Comparison) -> Document:
    document = {
        "schema": SCHEMA,
        "before_path": str(comparison.before.profile.run.shown()),
        "after_path": str(comparison.after.profile.run.shown()),
        "before_us": comparison.before_us,
        "after_us": comparison.after_us,
        "speedup": comparison.speedup,
        "warnings": comparison.warnings,
        "lines": [_line(line) for line in comparison.lines],
        **{table: [_change(table, change) for change in getattr(comparison, table)] for table in BESIDE},
        "findings": [_finding(comparison, change) for change in comparison.findings],
        "figures": _figures(comparison),
    }
    return dict(of_known_times(document, comparison.before.profile, comparison.after.profile))


def _figures(comparison: Comparison) -> list[Document]:
    with english_for_scripts():
        changes = figure_changes(comparison)
    return [dict(zip(FIGURE_KEYS, (c.table, c.name, c.unit.value, c.before, c.after), strict=True)) for c in changes]


def series_entries(steps: Sequence[Step], threshold: float) -> list[Document]:
    return [
        {
            "path": str(step.run.shown()),
            "name": step.run.name,
            "duration_us": step.duration_us,
            "speedup": speedup_of(step.first_us, step.duration_us),
            "regression": step.is_regression(threshold),
            "bound": step.bound,
            "problems": step.problems,
            "warnings": [step.failure] if step.failure else step.doubts,
        }
        for step in steps
    ]


def _change(table: str, change: Change) -> Document:
    values = change.name, change.before.time_us, change.after.time_us, change.before.beside, change.after.beside
    return dict(zip(change_keys(table), values, strict=False))


def _line(line: LineChange) -> Document:
    figures = (
        getattr(side, key)
        for key in ("time_us", "wait_us", "critical_us", "instructions")
        for side in (line.before, line.after)
    )
    place = line.diff.file, line.diff.before_file, line.pair.before, line.pair.after
    return dict(zip(LINE_KEYS, (*place, line.pair.edit.value, line.code or None, *figures), strict=True))


def _finding(comparison: Comparison, change: FindingChange) -> Document:
    def gain_us(finding: Finding | None) -> float | None:
        return finding.gain_ps / PS_PER_US if finding and finding.gain_ps is not None else None

    finding, sides = change.finding, (change.before, change.after)
    values = (
        change.status.value,
        finding.rule.value,
        finding_phrases.severity_of((comparison.after if change.after else comparison.before).diagnosis, finding),
        finding_phrases.title_of(finding),
        finding.frame.file if finding.frame else None,
        *(side.frame.line if side and side.frame else None for side in sides),
        *map(gain_us, sides),
    )
    return dict(zip(FINDING_KEYS, values, strict=True))
