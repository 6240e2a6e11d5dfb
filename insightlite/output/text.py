"""Results as plain text for a terminal."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from insightlite.analysis.barriers import barriers_in
from insightlite.analysis.figures import Figures
from insightlite.analysis.lines import LineCosts
from insightlite.analysis.pipes import PipeFigures, Summary
from insightlite.analysis.whose_code.ownership import Ownership
from insightlite.model.profile import Events, Profile
from insightlite.model.run import Run
from insightlite.model.selection import EVERYTHING, Selection
from insightlite.output import numbers, phrases
from insightlite.output.owner_phrases import decision_text
from insightlite.output.rows import Table
from insightlite.support.i18n import _, listed, ngettext

_BAR_WIDTH = 20
_CORES_IN_FULL = 4
_ADDRESSES_SHOWN = 15
_CODE_WIDTH = 60
_LINE_WIDTH = 100
_WORD = re.compile(r"(?:[\u4e00-\u9fff]|[\d.,]+ [µnm]s|[^\s\u4e00-\u9fff]+)[\u3000-\u303f\uff00-\uffef]*\s*")


def table(rows: Sequence[Sequence[str]], alignment: str) -> Iterator[str]:
    """`alignment` has `<` or `>` for each column."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(
            row,
            (" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)),
            alignment,
            strict=True,
        )
        yield "  ".join(cell + pad if side == "<" else pad + cell for cell, pad, side in cells).rstrip()


def table_text(shown: Table, width: int = _CODE_WIDTH) -> Iterator[str]:
    alignment = "".join("<" if column.is_text or not index else ">" for index, column in enumerate(shown.columns))
    rows = ([shortened(cell.text, width) for cell in row] for row in shown.rows)
    return table([[column.title for column in shown.columns], *rows], alignment)


def bar(fraction: float | None) -> str:
    return "#" * round(min(1, fraction or 0) * _BAR_WIDTH)


def shortened(text: str, width: int = _CODE_WIDTH) -> str:
    text = text.replace("\n", " ")
    return text if len(text) <= width else text[: width - 3] + "..."


def wrapped(text: str, indent: str = "") -> Iterator[str]:
    """Chinese is twice as wide, and may break anywhere but before its punctuation."""
    line = indent
    for word in _WORD.findall(text):
        if line.strip() and _width(line + word.rstrip()) > _LINE_WIDTH:
            yield line.rstrip()
            line = indent
        line += word
    yield line.rstrip()


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def summary_text(profile: Profile, selection: Selection, summary: Summary) -> Iterator[str]:
    assert profile.timeline
    yield phrases.run_title(profile.run)
    if selection != EVERYTHING:
        yield phrases.selection_text(profile.timeline, selection)
    yield phrases.totals_text(profile, selection, summary)
    if profile.events is not Events.INSTRUCTIONS:
        yield from _lanes_text(summary) if profile.events is Events.OTHER else ()
        return
    if summary.shares and not profile.lacks_waits:
        shares = (f"{numbers.share_name(role)} {numbers.percent(share)}" for role, share in summary.shares.items())
        yield _("Pipe time: {shares}").format(shares=listed(shares))
    if barriers := phrases.barriers_text(profile, barriers_in(profile, selection)):
        yield barriers

    rows = [("", _("Instructions"), _("Busy"), _("Wait"), _("Idle"), _("Ratio"), "")]
    if len(summary.working_cores) > 1:
        rows += _section(
            _("Sum of {count} working cores").format(count=len(summary.working_cores)), summary.pipes, profile
        )
    shown = sorted(summary.working_cores or summary.cores, key=lambda core: -core.busy_ps)[:_CORES_IN_FULL]
    for core in shown:
        title = _("{core}, stub, {span}") if core.is_stub else _("{core}, {span}")
        rows += _section(title.format(core=core.name, span=numbers.duration(core.span_ps)), core.pipes, profile)
    if shown:
        yield ""
        yield from table(rows, "<>>>>><")
    if rest := len(summary.cores) - len(shown):
        yield ""
        yield ngettext(
            "{count} less busy core is not shown. Use --core or --json.",
            "{count} less busy cores are not shown. Use --core or --json.",
            rest,
        ).format(count=rest)


def _lanes_text(summary: Summary) -> Iterator[str]:
    lanes = sorted(((core, pipe) for core in summary.cores for pipe in core.pipes), key=lambda pair: -pair[1].busy_ps)
    rows = [
        (
            shortened(f"{core.name} / {pipe.name}"),
            numbers.count(pipe.instructions),
            numbers.duration(pipe.busy_ps),
            numbers.percent(pipe.ratio),
            bar(pipe.ratio),
        )
        for core, pipe in lanes[:_ADDRESSES_SHOWN]
    ]
    yield from ("", *table([(_("Lane"), _("Events"), _("Busy"), _("Ratio"), ""), *rows], "<>>><"))
    if len(lanes) > len(rows):
        yield _("{count:,} more rows are left out. --json has all.").format(count=len(lanes) - len(rows))


def _section(title: str, pipes: list[PipeFigures], profile: Profile) -> list[tuple[str, str, str, str, str, str, str]]:
    return [(title, "", "", "", "", "", "")] + [
        (
            f"  {pipe.name}",
            numbers.count(pipe.instructions),
            numbers.duration(pipe.busy_ps),
            numbers.duration(None if profile.lacks_waits else pipe.wait_ps),
            numbers.duration(None if profile.lacks_waits else pipe.idle_ps),
            numbers.percent(pipe.ratio),
            bar(pipe.ratio),
        )
        for pipe in sorted(pipes, key=lambda pipe: -(pipe.ratio or 0))
    ]


def lines_text(profile: Profile, figures: Figures) -> Iterator[str]:
    costs = figures.lines
    if not costs.user_lines:
        yield from _addresses_text(figures)
        return
    has_barriers = any(line.barrier_cycles for line in costs.user_lines)
    titles = [_("Time"), _("Wait"), *([_("Barriers")] if has_barriers else []), _("Cycles"), _("Instructions")]
    rows = [
        (
            line.frame.short,
            phrases.line_share(costs, line),
            numbers.percent(line.wait_ps / costs.wait_ps) if line.wait_ps else "",
            *([numbers.count(line.barrier_cycles) if line.barrier_cycles != 0 else ""] if has_barriers else []),
            phrases.line_cycles(line),
            numbers.count(line.instructions),
            shortened(profile.code.line(line.frame)),
        )
        for line in costs.user_lines
    ]
    yield from table([(_("Line"), *titles, ""), *rows], f"<{'>' * len(titles)}<")
    yield ""
    yield _("Time and Wait are shares of all work and all waiting. Cycles and Instructions include inlined calls.")
    if has_barriers:
        yield _("Barriers: the cycles for which the line's own barriers stalled.")
    if any(line.inferred_ps for line in costs.user_lines):
        yield phrases.inferred_explanation()
    if not all(line.from_table for line in costs.user_lines):
        yield _(
            "≈ is counted from the trace, which draws flags as one cycle. "
            "For lines that have those, it is far below the profile's own table."
        )
    yield from wrapped(decision_text(figures.attribution.ownership, profile.source_files()))


def table_lines_text(profile: Profile, costs: LineCosts, ownership: Ownership) -> Iterator[str]:
    """For a profile with figures per line but no trace."""
    assert costs.table
    row_of, extras = {frame: row for row, frame in enumerate(costs.table.lines)}, costs.table.number_extras
    has_cycles = costs.table.cycles is not None
    titles = [*([_("Cycles")] if has_cycles else []), _("Instructions"), *(extra.name for extra in extras)]
    rows = [
        (
            line.frame.short,
            *([phrases.line_cycles(line)] if has_cycles else []),
            numbers.count(line.instructions),
            *(numbers.quantity(extra.values[row_of[line.frame]], extra.unit) for extra in extras),
            shortened(profile.code.line(line.frame)),
        )
        for line in costs.user_lines
    ]
    yield from table([(_("Line"), *titles, ""), *rows], f"<{'>' * len(titles)}<")
    yield ""
    yield from wrapped(decision_text(ownership, profile.source_files()) or phrases.all_is_library())


def _addresses_text(figures: Figures) -> Iterator[str]:
    timeline, sites, work_ps = figures.attribution.timeline, figures.by_site, figures.lines.work_ps
    rows = [
        (
            phrases.site_address(timeline, site),
            phrases.site_name(timeline, site),
            numbers.percent(sites.time_ps[index] / work_ps if work_ps else None),
            numbers.count(int(sites.instructions[index])),
        )
        for index, site in enumerate(sites.key[:_ADDRESSES_SHOWN].tolist())
    ]
    if rows:
        yield from table([(_("Address"), _("Instruction"), _("Time"), _("Count")), *rows], "<<>>")


def runs_text(runs: Sequence[Run]) -> Iterator[str]:
    return table(
        [(_("Name"), _("Kind"), _("Path")), *((run.name, run.kind_text, str(run.shown())) for run in runs)], "<<<"
    )
