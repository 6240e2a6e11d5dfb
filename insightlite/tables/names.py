"""The tables that can be asked for by name. The command line needs this list before anything else is imported."""

TABLE_NAMES = (
    *(
        "events",
        "pipes",
        "overall-pipes",
        "cores",
        "untraced",
        "lines",
        "instructions",
        "addresses",
        "instruction-table",
        "calls",
    ),
    *("findings", "critical-path", "copies", "vectors", "overlaps", "tile-loop", "gains", "plan"),
    *("launches", "single-launches", "host", "counters", "counter-means", "loads", "memory", "roofline", "stalls"),
    *("limits", "device-time", "worth-tuning", "floors"),
)
# Of two runs, with --baseline.
COMPARISON_TABLE_NAMES = (
    *("lines", "findings", "critical-path", "pipes", "waits", "cores", "instructions", "kernels", "figures"),
    "medians",
)
