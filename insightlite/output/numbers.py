"""Numbers for people. What is not known reads as a dash, never as 0."""

from insightlite.model.profile import Clock, ClockSource
from insightlite.model.timeline import PS_PER_US, Role
from insightlite.support.i18n import _, ngettext

MISSING = "–"


def duration(time_ps: float | None) -> str:
    if time_ps is None:
        return MISSING
    if not time_ps:
        return "0"
    for unit, size_ps in (("s", 1e12), ("ms", 1e9), ("µs", 1e6)):
        if abs(time_ps) >= size_ps * 0.9995:
            value = time_ps / size_ps
            return f"{value:.{1 if abs(value) >= 99.995 else 2}f} {unit}"
    return f"{time_ps / 1e3:.{0 if abs(time_ps) >= 99_950 else 1}f} ns"


def duration_and_cycles(time_ps: int, clock: Clock | None) -> str:
    if clock is None:
        return duration(time_ps)
    cycles = clock.cycles(time_ps)
    text = ngettext("{time} ({cycles} cycle)", "{time} ({cycles} cycles)", cycles)
    return text.format(time=duration(time_ps), cycles=_whole_cycles(time_ps / PS_PER_US * clock.mhz))


def _whole_cycles(cycles: float) -> str:
    """Older releases round times to 1 ns, and then the cycle is only about right."""
    return f"{'≈' if abs(cycles - round(cycles)) > 0.05 else ''}{round(cycles):,}"


def instant(time_us: float, clock: Clock | None = None) -> str:
    """Fine enough to tell single cycles apart."""
    time = f"{time_us:,.4f} µs"
    return _("{time} (cycle {cycle})").format(time=time, cycle=_whole_cycles(time_us * clock.mhz)) if clock else time


def count(value: int | None) -> str:
    return MISSING if value is None else f"{value:,}"


def percent(fraction: float | None) -> str:
    if fraction is None:
        return MISSING
    return "<0.1%" if 0 < fraction < 0.0005 else f"{fraction:.1%}"


def size(count_bytes: float) -> str:
    return f"{count_bytes / 1e9:.2f} GB" if count_bytes >= 1e9 else f"{count_bytes / 1e6:.0f} MB"


def clock(value: Clock | None) -> str:
    if value is None:
        return _("unknown")
    return {
        ClockSource.RECOVERED: _("{mhz:g} MHz"),
        ClockSource.ESTIMATED: _("about {mhz:g} MHz"),
        ClockSource.USER: _("{mhz:g} MHz (set by you)"),
    }[value.source].format(mhz=value.mhz)


def share_name(role: Role | None) -> str:
    return {
        Role.COMPUTE: _("Compute"),
        Role.TRANSFER: _("Transfer"),
        Role.SCALAR: _("Scalar"),
        None: _("Waiting"),
    }[role]
