"""Pointing at launches."""

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.launches.application import Application
from insightlite.analysis.launches.groups import By, grouped
from insightlite.support.i18n import listed

_NAMED, _MOST_ROWS = 3, 100_000


def rows_of(application: Application, chosen: NDArray[np.intp]) -> tuple[int, ...]:
    """The longest first."""
    launches = application.launches
    if launches.rows is None:
        return ()
    return tuple(launches.rows[chosen[np.argsort(-launches.duration_us[chosen])[:_MOST_ROWS]]].tolist())


def largest_types(application: Application, chosen: NDArray[np.intp]) -> str:
    groups = grouped(application.launches, By.TYPE, chosen)
    return listed(
        f"{groups.names[at]} ({groups.totals.share[at]:.0%})"
        for at in groups.totals.ranked()[:_NAMED]
        if groups.totals.share[at] >= 0.005
    )
