"""Work coloured by instruction name or by user line, in place of its pipe."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from insightlite.analysis.whose_code.attribution import Attribution
from insightlite.model.timeline import Timeline
from insightlite.wording.palette import category_colour

_NO_LINE_COLOUR = "#A9B0BB"


@dataclass(frozen=True, eq=False)
class SiteColours:
    colours: tuple[str, ...]
    of_site: NDArray[np.intp]


def site_colours(timeline: Timeline, colour_by: str, attribution: Attribution | None) -> SiteColours | None:
    if colour_by == "name":
        named, keys = [category_colour(name) for name in timeline.sites.names], timeline.sites.name
    elif colour_by == "line" and attribution:
        named, keys = (
            [*(category_colour(frame.short) for frame in attribution.frames), _NO_LINE_COLOUR],
            attribution.stated_line,
        )
    else:
        return None
    colours, index = np.unique(named, return_inverse=True)
    return SiteColours(tuple(colours.tolist()), index[keys])
