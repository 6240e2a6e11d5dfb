"""What the panes need to look the same when the user comes back to a profile. It is not stored."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from PySide6.QtCore import Qt

from insightlite.analysis.timeline.search import Hits, Query
from insightlite.model.code import InstructionTable
from insightlite.support.saved_views import Marker


@dataclass
class TreeMemory:
    sort: tuple[int, Qt.SortOrder]
    opened: dict[tuple[Hashable, ...], bool] = field(default_factory=dict)  # by the user, by path of keys
    top_row: int = 0


@dataclass
class PaneMemory:
    trees: dict[str, TreeMemory] = field(default_factory=dict)
    query: Query = field(default_factory=lambda: Query(""))
    hits: Hits | None = None
    marker: Marker | None = None  # the last that was stepped to
    comment: str = ""  # of its last report
    details_page: str = "blocks"
    counter_topic: int = 0
    counter_filter: str = ""
    roofline_chart: int | None = None
    memory_figure: str | None = None
    cache_figure: int = 0
    cache_set: int | None = None
    launch_filters: dict[str, str] = field(default_factory=dict)  # of the launches, and of the host's calls
    launch_grouping: int = 0
    instruction_tables: dict[int | None, tuple[InstructionTable, list[str]]] = field(
        default_factory=dict
    )  # by core, with each row's searched text
