"""A table of launches as text and as JSON."""

from collections.abc import Iterator

from insightlite.analysis.kernels import LaunchTotals, by_kernel
from insightlite.model.fields import known
from insightlite.model.launches import Launches
from insightlite.model.profile import Profile
from insightlite.output import numbers
from insightlite.output.board_phrases import side_pipe_text
from insightlite.output.documents import Document, empty_summary
from insightlite.output.text import shortened, table
from insightlite.support.i18n import _, ngettext

_KERNELS_SHOWN = 30


def summary_document(profile: Profile) -> Document:
    assert profile.launches
    return {**empty_summary(profile), "duration_us": profile.launches.span_us}


def kernel_entries(launches: Launches) -> list[Document]:
    totals = by_kernel(launches)
    return [
        {
            "name": launches.kernels[kernel],
            "count": int(totals.count[kernel]),
            **{
                key: known(getattr(totals, key)[kernel]) for key in ("total_us", "mean_us", "min_us", "max_us", "share")
            },
            "busiest_pipe": busiest[0].pipe if (busiest := totals.busiest(kernel)) else None,
        }
        for kernel in totals.ranked().tolist()
    ]


def counts_text(launches: int, kernels: int) -> str:
    return _("{launches} of {kernels}").format(
        launches=ngettext("{count:,} launch", "{count:,} launches", launches).format(count=launches),
        kernels=ngettext("{count:,} kernel", "{count:,} kernels", kernels).format(count=kernels),
    )


def busiest_text(totals: LaunchTotals, group: int) -> str:
    busiest = totals.busiest(group)
    return f"{side_pipe_text(busiest[0])} {busiest[1]:.0%}" if busiest else numbers.MISSING


def kernels_text(launches: Launches) -> Iterator[str]:
    totals = by_kernel(launches)
    rows = [
        (
            shortened(launches.kernels[kernel], 50),
            numbers.count(int(totals.count[kernel])),
            numbers.percent(known(totals.share[kernel])),
            *(numbers.microseconds(v[kernel]) for v in (totals.total_us, totals.mean_us, totals.min_us, totals.max_us)),
            busiest_text(totals, kernel),
        )
        for kernel in totals.ranked()[:_KERNELS_SHOWN].tolist()
    ]
    titles = (_("Count"), _("Share"), _("Total"), _("Mean"), _("Min"), _("Max"), _("Busiest pipe"))
    yield from table([(counts_text(len(launches), len(launches.kernels)), *titles), *rows], "<>>>>>><")
    if len(launches.kernels) > len(rows):
        yield ""
        yield _("Only the {count} longest kernels are shown. --json has all.").format(count=len(rows))
