"""Numbers for people. What is not known reads as a dash, never as 0."""

import math

from insightlite.model.fields import Unit, known
from insightlite.model.profile import Clock, ClockSource
from insightlite.model.timeline import PS_PER_US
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
    return text.format(
        time=duration(time_ps) if time_ps else "0 ns", cycles=_whole_cycles(time_ps / PS_PER_US * clock.mhz)
    )


def _whole_cycles(cycles: float) -> str:
    """Older releases round times to 1 ns, and then the cycle is only about right."""
    return f"{'≈' if abs(cycles - round(cycles)) > 0.05 else ''}{round(cycles):,}"


def instant(time_us: float, clock: Clock | None = None) -> str:
    """Fine enough to tell single cycles apart."""
    time = f"{time_us:,.4f} µs"
    return _("{time} (cycle {cycle})").format(time=time, cycle=_whole_cycles(time_us * clock.mhz)) if clock else time


def round_step(least: float) -> float:
    """For an axis: 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def tick(value: float, step: float) -> str:
    return f"{value + 0.0:,.{max(0, -math.floor(math.log10(step) + 1e-9))}f}"


def count(value: int | None) -> str:
    return MISSING if value is None else f"{value:,}"


def percent(fraction: float | None) -> str:
    if fraction is None:
        return MISSING
    return "<0.1%" if 0 < fraction < 0.0005 else f"{fraction:.1%}"


def size(count_bytes: float) -> str:
    return f"{count_bytes / 1e9:.2f} GB" if count_bytes >= 1e9 else f"{count_bytes / 1e6:.0f} MB"


def microseconds(time_us: float | None) -> str:
    time_us = known(time_us)
    return duration(None if time_us is None else time_us * PS_PER_US)


def plain(value: float | None) -> str:
    """Four significant digits, and every whole one."""
    if (value := known(value)) is None:
        return MISSING
    if abs(value) >= 1000 or value == round(value):
        return f"{value:,.0f}"
    return (
        f"{value:.{min(6, 3 - math.floor(math.log10(abs(value))))}f}".rstrip("0").rstrip(".")
        if abs(value) >= 5e-7
        else f"{value:.1e}"
    )


def short(value: float) -> str:
    """Three significant digits."""
    return plain(float(f"{value:.3g}") if abs(value) < 1000 else value)


def binary_size(count_bytes: float) -> str:
    power = min(4, int(math.log(max(count_bytes, 1), 1024)))
    return f"{short(count_bytes / 1024**power)} {('B', 'KiB', 'MiB', 'GiB', 'TiB')[power]}"


def tera_rate(tera_per_s: float, unit: str) -> str:
    """`unit` is B or op."""
    prefix, factor = next((each for each in (("T", 1), ("G", 1e3)) if tera_per_s * each[1] >= 0.1), ("M", 1e6))
    return f"{short(tera_per_s * factor)} {prefix}{unit}/s" if tera_per_s else "0"


def pipe_ratio(fraction: float | None) -> str:
    """Real counters can pass 100%. That is shown as it is, marked."""
    return percent(fraction) + ("!" if fraction and fraction > 1.0005 else "")


def quantity(value: float | None, unit: Unit) -> str:
    if (value := known(value)) is None:
        return MISSING
    if unit is Unit.GIB_PER_S:
        return f"{short(value) if value >= 0.01 or not value else '<0.01'} GiB/s"
    formats = {Unit.US: microseconds, Unit.FRACTION: percent, Unit.BYTES: binary_size}
    return f"{value:.0f}" if unit is Unit.INDEX else formats.get(unit, plain)(value)


def unit_name(unit: Unit) -> str:
    """For a table that gives the unit a column. Figures in it are multiplied by `unit_factor`."""
    return {
        Unit.COUNT: _("count"),
        Unit.CYCLES: _("cycles"),
        Unit.US: "µs",
        Unit.FRACTION: "%",
        Unit.BYTES: "B",
        Unit.GIB_PER_S: "GiB/s",
        Unit.OPERATIONS: _("ops"),
    }.get(unit, "")


def unit_symbol(unit: Unit) -> str:
    """For the header of a table that is saved from the window."""
    return unit_name(unit) if unit in (Unit.US, Unit.FRACTION, Unit.BYTES, Unit.GIB_PER_S) else ""


def unit_factor(unit: Unit) -> int:
    return 100 if unit is Unit.FRACTION else 1


def clock(value: Clock | None) -> str:
    if value is None:
        return _("unknown")
    return {
        ClockSource.RECOVERED: _("{mhz:g} MHz"),
        ClockSource.ESTIMATED: _("about {mhz:g} MHz"),
        ClockSource.USER: _("{mhz:g} MHz (set by you)"),
    }[value.source].format(mhz=value.mhz)
