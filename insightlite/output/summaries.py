"""`insightlite summary`: whatever parts a profile has, as text and as JSON."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from insightlite.analysis.balance import balances
from insightlite.analysis.barriers import barriers_in
from insightlite.analysis.kernels import by_kernel
from insightlite.analysis.names import by_name
from insightlite.analysis.pipes import summarise
from insightlite.analysis.scope import Scope, selection_of, sub_blocks_in
from insightlite.model.launches import Launches
from insightlite.model.profile import Events, Profile
from insightlite.model.selection import EVERYTHING
from insightlite.output import (
    board_documents,
    board_text,
    documents,
    launch_tables,
    numbers,
    other_tables,
    phrases,
    text,
)
from insightlite.output.documents import Document
from insightlite.output.rows import Table
from insightlite.support.i18n import _, titled

_ROWS_SHOWN = 30


class Overview:
    """`many` is the table of all the runs that were found, of which `profile` is the newest."""

    def __init__(self, profile: Profile, scope: Scope, many: Profile | None = None) -> None:
        self._profile, self._listed = profile, many if many and not profile.launches else profile
        self._sub_blocks = sub_blocks_in(profile, scope)
        self._selection = selection_of(profile, scope) if self._sub_blocks is None else EVERYTHING
        self._summary = (
            summarise(profile.timeline, self._selection) if profile.timeline and self._sub_blocks is None else None
        )

    @cached_property
    def launches(self) -> Launches | None:
        profile = self._profile
        if (
            profile.timeline
            and profile.events is not Events.INSTRUCTIONS
            and not (self._selection == EVERYTHING and (profile.launches or profile.host))
        ):
            return by_name(profile.timeline, self._selection)
        return self._listed.launches

    def document(self) -> Document:
        profile = self._profile
        if self._sub_blocks is not None:
            document = board_documents.summary_document(profile, self._sub_blocks)
        elif self._summary:
            document = documents.summary_document(profile, self._summary)
            if profile.instruction_set:
                document["barrier_cycles"] = barriers_in(profile, self._selection).cycles
        else:
            document = {**documents.empty_summary(profile), "duration_us": profile.duration_us}
        document["launches"] = self.launch_entries()
        if profile.host:
            document["host"] = self.host_entries()
        if self._summary and profile.events is Events.TASKS:
            document["balance"] = [balance._asdict() for balance in balances(self._summary)]
        if profile.untraced:
            document["untraced_cores"] = [other_tables.untraced_entry(core) for core in profile.untraced]
            if not profile.timeline:
                document |= {
                    "cores": document["untraced_cores"],
                    "instructions": sum(c.executions for c in profile.untraced) or None,
                }
        return document

    def launch_entries(self) -> list[Document]:
        benchmarks = {each.name: other_tables.benchmark_entry(each) for each in self._listed.benchmarks}
        entries = launch_tables.kernel_entries(self.launches) if self.launches else []
        return [entry | benchmarks.get(entry["name"], {}) for entry in entries]

    def host_entries(self) -> list[Document]:
        entries = launch_tables.kernel_entries(self._profile.host) if self._profile.host else []
        for entry in entries:
            entry["device_us"] = entry.pop("metrics", {}).get(launch_tables.DEVICE_TIME)
        return entries

    def tables(self) -> list[Table]:
        """All but the pipe ratios."""
        profile, launches, tables = self._profile, self.launches, []
        if self._listed.benchmarks:
            tables.append(other_tables.benchmark_table(self._listed.benchmarks))
        elif launches and launches is self._listed.launches:
            counts = launch_tables.counts_text(float(np.nansum(by_kernel(launches).count)), len(launches.kernels))
            tables += [
                launch_tables.kernel_table(launches, _("Kernels"), _("Kernel"), counts),
                launch_tables.unit_metrics_table(launches),
            ]
        elif launches:
            tables.append(launch_tables.names_table(launches))
        if profile.host:
            tables.append(launch_tables.kernel_table(profile.host, _("Host"), _("Call"), launch_tables.host_note()))
        if self._summary and profile.events is Events.TASKS:
            tables.append(other_tables.load_table(self._summary))
        tables.append(other_tables.untraced_table(profile.untraced))
        return [table for table in tables if table.rows]

    def text(self) -> Iterator[str]:
        profile = self._profile
        if profile.board and self._sub_blocks is not None:
            yield from board_text.summary_text(profile.board, self._sub_blocks)
        elif self._summary:
            yield from text.summary_text(profile, self._selection, self._summary)
        else:
            yield phrases.run_title(self._listed.run)
        for table in self.tables():
            yield from ("", table.title, *filter(None, table.note.split("\n")))
            shown = table._replace(rows=table.rows[: 8 if table.key == "load" else _ROWS_SHOWN])
            yield from _benchmarks_text(shown) if table.key == "models" else text.table_text(shown)
            if len(table.rows) > len(shown.rows):
                yield _("{count:,} more rows are left out. --json has all.").format(
                    count=len(table.rows) - len(shown.rows)
                )


def _benchmarks_text(table: Table) -> Iterator[str]:
    """The figures as a table, and the many words below it."""
    figures = [index for index, column in enumerate(table.columns) if not column.is_text]
    yield from text.table_text(
        table._replace(
            columns=[table.columns[i] for i in figures], rows=[[row[i] for i in figures] for row in table.rows]
        )
    )
    for row in table.rows:
        words = (
            titled(column.title, cell.text)
            for column, cell in zip(table.columns, row, strict=True)
            if column.is_text and cell.text != numbers.MISSING
        )
        yield from ("", row[0].text, *text.wrapped(_("; ").join(words), "  "))
