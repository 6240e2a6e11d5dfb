"""`--export-csv` of topsprof and tcu: the summary, and after it ragged blocks of metrics."""

import re
from collections.abc import Collection
from pathlib import Path

from insightlite.readers.files.logs import parse_number
from insightlite.readers.files.sheets import Sheet
from insightlite.readers.formats.enflame.console import metric_title
from insightlite.readers.formats.enflame.records import SUMMARY_TIMES, Record, Report, kernel_name, time_of, units_in

_UNIT = re.compile(r"\((ns|us|ms|s|cycles?)\)$")


def _bare(keys: Collection[str]) -> list[str]:
    return [_UNIT.sub("", key) for key in keys]


def sheet_of(path: Path) -> Sheet | None:
    return Sheet.sniff(
        path,
        lambda keys: (
            {"type", "time(%)", "time", "calls", "avg", "min", "max", "name"} <= set(_bare(keys))
            or {"start", "duration", "name"}
            <= set(_bare(keys))
            <= {"start", "duration", "name", "node name", "type", ""}
        ),
    )


def read_sheet(sheet: Sheet) -> Report:
    report, keys, metric = Report(), _bare(sheet.keys), ""
    units, rows = units_in(" ".join(sheet.keys)), list(sheet.rows())
    # A table of compute units follows each metric's own row, so a file that ends in that row has lost digits or more.
    if rows and not rows[-1][0] and sheet.ends_inside_a_row:
        report.is_cut = bool(rows.pop())
    for row in rows:
        while not row[-1]:
            row.pop()
        cells, kind = dict(zip(keys, row, strict=False)), row[0].lower()
        try:
            if "start" in keys:
                report.launches.append(
                    Record.of_launch(
                        cells["name"],
                        time_of(cells["start"], units.get("start", "us")),
                        time_of(cells["duration"], units.get("duration", "us")).us,
                        "device",
                    )
                )
            elif (activity := cells.get("type", "").lower()).endswith("activities"):
                # A name that was not quoted has fallen apart at its commas.
                name = (
                    ", ".join(row[keys.index("name") :]) if not any(keys[keys.index("name") + 1 :]) else cells["name"]
                )
                record = Record.of_summary(name, cells["calls"], [cells[key] for key in SUMMARY_TIMES], units)
                (report.summaries if activity.startswith("gcu") else report.host).append(record)
                if activity.startswith("gcu"):
                    report.listed_percent += parse_number(cells["time(%)"].rstrip("% "))
            elif kind == "gcu metric":
                report.measured[-1].metrics[f"{metric}, die {row[1]} SIP {row[2]}"] = parse_number(
                    row[3 if len(row) == 4 else 5]
                )
            elif not kind and len(row) == 4:
                report.measured[-1].metrics[metric := metric_title(row[1], row[2])] = parse_number(row[3])
            elif not kind and row[1].lower() != "kernel name":
                report.measured.append(Record(kernel_name(row[1]), count=round(parse_number(row[2]))))
            elif kind not in ("", "type"):
                report.unread += 1
        except (ValueError, LookupError, OverflowError):
            report.unread += 1
    return report
