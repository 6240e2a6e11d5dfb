"""The console text of topsprof and tcu. The program's own output may lie between the lines."""

import re
from collections.abc import Callable

from insightlite.readers.files.logs import NUMBER, parse_number
from insightlite.readers.formats.enflame.records import TIME, Record, Report, kernel_name, time_of, units_in

SIGNS = re.compile(
    rf"GCU (activities|trace|metrics|metric trace):|Metric name: SIP/|^\s*==\d+==\s+{TIME}\s+{TIME}\s+[A-Za-z_]"
    r"|^\s*Device \d+, Kernel \d+ .*Duration",
    re.IGNORECASE | re.MULTILINE,
)
_PREFIX = re.compile(r"\s*==(\d+)==")
_SECTION = re.compile(r"(GCU|CPU|RUNTIME) (activities|trace|metrics|metric trace):", re.IGNORECASE)
_HEADER = re.compile(r"Time\(%\)|Start(\(\w+\))?\s+Duration", re.IGNORECASE)
_SUMMARY = re.compile(rf"{NUMBER} ?%?\s+({TIME})\s+(\d+)\s+({TIME})\s+({TIME})\s+({TIME})\s+(\S.*)", re.IGNORECASE)
_LAUNCH = re.compile(rf"({TIME})\s+({TIME})\s+([^\d\s].*)", re.IGNORECASE)
_SPAN = re.compile(rf"Total Time ({TIME})", re.IGNORECASE)
_MEASURED_LAUNCH = re.compile(rf"(Device \d+), Kernel \d+\s+(.*), Start ({TIME}), Duration ({TIME})", re.IGNORECASE)
_MEASURED_KERNEL = re.compile(r"(.*>>>), Invocations (\d+)", re.IGNORECASE)
_METRIC = re.compile(rf"Metric name: ([^,]+), Unit: ([^,]*), Value: ({NUMBER})", re.IGNORECASE)
# A summary has the least, the most and the mean of many launches, and their count; a trace has one value.
_SIP_ROW = re.compile(rf"(\d+)\s+(\d+)\s+(?:{NUMBER}\s+{NUMBER}\s+({NUMBER})\s+\d+|({NUMBER}))")
_MAX_LINE = 20_000


def metric_title(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def _is_cut(last: str, text: str) -> bool:
    """An editor may drop the last line break, so its lack proves nothing."""
    if any(last.count(opener) > last.count(closer) for opener, closer in ("<>", "()")) or last.rstrip().endswith(","):
        return True
    if last.lstrip().startswith("Metric"):
        return not _METRIC.match(last.strip())
    name = re.search(r"\s[A-Za-z_][\w:]*$", last[-_MAX_LINE:]) if _LAUNCH.search(last[:200]) else None
    # The beginning of a name that other rows have, and no row's whole name.
    return name is not None and {
        bool(more) for more in re.findall(re.escape(name[0]) + r"(\w?)", text[: -len(last)])
    } == {True}


def read_console(text: str, checkpoint: Callable[[], None]) -> Report:
    report, spans = Report(), []
    side, table, metric, units = "gcu", "", "", dict[str, str]()
    measured: Record | None = None
    *lines, last = text.split("\n")
    report.is_cut = _is_cut(last, text)
    for line in lines if report.is_cut else [*lines, last]:
        checkpoint()
        prefix = _PREFIX.match(line)
        line = line[prefix.end() if prefix else 0 : _MAX_LINE].strip()
        if section := _SECTION.match(line):
            side, table = section[1].lower(), section[2].lower()
        elif _HEADER.match(line):
            units = units_in(line)
        elif row := _MEASURED_LAUNCH.fullmatch(line):
            report.launches.append(
                measured := Record.of_launch(row[2], time_of(row[3]), time_of(row[4]).us, row[1].lower())
            )
        elif row := _MEASURED_KERNEL.fullmatch(line):
            report.measured.append(measured := Record(kernel_name(row[1]), count=int(row[2])))
        elif measured and (row := _METRIC.match(line)):
            measured.metrics[metric := metric_title(row[1], row[2])] = parse_number(row[3])
        elif measured and metric and (row := _SIP_ROW.fullmatch(line.replace("|", " ").strip())):
            measured.metrics[f"{metric}, die {row[1]} SIP {row[2]}"] = parse_number(row[3] or row[4])
        elif table == "activities" and (row := _SUMMARY.fullmatch(line)):
            record = Record.of_summary(row[6], row[2], (row[1], row[3], row[4], row[5]), units)
            if side == "gcu":
                report.listed_percent += parse_number(re.split(r"[\s%]", line)[0])
            (report.summaries if side == "gcu" else report.host).append(record)
        elif side == "gcu" and (row := _SPAN.match(line)):
            spans.append(time_of(row[1], units.get("time", "us")).us)
        elif (table == "trace" or (prefix and not table)) and (row := _LAUNCH.fullmatch(line)):
            place = f"process {prefix[1]}" if prefix else "device"
            record = Record.of_launch(
                row[3],
                time_of(row[1], units.get("start", "us")),
                time_of(row[2], units.get("duration", "us")).us,
                place,
            )
            (report.launches if side == "gcu" else report.host).append(record)
        elif prefix and table in ("activities", "trace") and line[:1].isdecimal():
            report.unread += 1
    report.span_us = spans[0] if len(spans) == 1 else None
    return report
