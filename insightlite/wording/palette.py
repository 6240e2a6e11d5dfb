"""One colour for each pipe, the same in every picture. They start from Okabe and Ito's colour-blind set."""

import zlib

NOTE_COLOUR = "#A98BB5"
BARRIER_COLOUR = "#8F4FE0"
WORK_COLOUR = "#9AA7B8"  # of any pipe. Heat is kept for critical time
IDLE_COLOUR = "#B4BBC6"
PREDICTED_COLOUR = "#6C9FE0"

_PIPES = {
    "SCALAR": "#E69F00",
    "FLOWCTRL": "#D9C24A",
    "MTE2": "#56B4E9",
    "MTE1": "#3CC0C0",
    "MTE3": "#0072B2",
    "FIXP": "#9B8BE0",
    "VECTOR": "#009E73",
    "CUBE": "#CC79A7",
    "ALL": "#D55E00",
    "PUSHQ": "#7DBE5A",
    "RVECEX": "#009E73",
}
_SERIES = ("#2E8BD0", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#9B8BE0")
# All light enough for black labels.
_CATEGORIES = (
    "#56B4E9",
    "#E69F00",
    "#3DBE94",
    "#D98FB8",
    "#F08A5D",
    "#A99BEA",
    "#C9BB3F",
    "#5CC8C8",
    "#8FC45C",
    "#C79A76",
    "#86A5DE",
    "#E58F8F",
    "#B5C98F",
)
_OTHERS = ("#4FB89B", "#8FB339", "#5E9FA3", "#B08968", "#7F9CCB", "#C98686")


def pipe_colour(pipe: str) -> str:
    return _PIPES.get(pipe) or _OTHERS[zlib.crc32(pipe.rstrip("0123456789").encode()) % len(_OTHERS)]


def part_colour(part: str) -> str:
    """Of a sub-block. Its bar has no label, and to the colour-blind the pink of CUBE is the green of VECTOR."""
    return {"cube0": "#8F62D6", "vector1": "#7FD1B9"}.get(part, _PIPES["VECTOR"])


def series_colour(index: int) -> str:
    return _SERIES[index % len(_SERIES)]


def category_colour(key: str) -> str:
    """Of a name or a line: the same in every run."""
    return _CATEGORIES[zlib.crc32(key.encode(errors="replace")) % len(_CATEGORIES)]
