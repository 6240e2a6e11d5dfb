"""The document of `compare`."""

from insightlite.analysis.compare.comparison import Comparison
from insightlite.output.documents.common import Document, document, for_programs, records
from insightlite.support.i18n import english_for_scripts
from insightlite.tables.changes import change_tables, finding_changes_table
from insightlite.tables.figure_changes import figure_changes, figures_table
from insightlite.tables.table import Table
from insightlite.wording.compare_phrases import headline


def comparison_tables(comparison: Comparison) -> dict[str, Table]:
    """For programs, by key."""
    with english_for_scripts():
        figures = figures_table(figure_changes(comparison, with_repeats=True))
    # Released programs look a trace's pipes up by their bare names.
    tables = change_tables(comparison, by_side=False)
    tables |= {"findings": finding_changes_table(comparison), "figures": figures}
    if comparison.side_pipes:
        tables |= {f"{key}_by_side": change_tables(comparison)[key] for key in ("pipes", "waits")}
    return {key: for_programs(table, *comparison.profiles) for key, table in tables.items()}


def comparison_document(comparison: Comparison, series: Table) -> Document:
    before, after = comparison.profiles
    return document(
        comparison.warnings,
        before_path=str(before.run.shown()),
        after_path=str(after.run.shown()),
        before_us=before.in_real_us(comparison.before_us),
        after_us=after.in_real_us(comparison.after_us),
        speedup=comparison.speedup,
        **{key: table.records() for key, table in comparison_tables(comparison).items()},
        series=records(series, before, after),
        changes=headline(comparison).moved,
    )
