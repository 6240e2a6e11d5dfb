"""Findings in words, for the window and the terminal alike."""

from string import Formatter
from typing import Any

from insightlite.analysis.findings.diagnosis import Diagnosis
from insightlite.analysis.findings.finding import Finding, Message, Rule
from insightlite.model.profile import Profile
from insightlite.output import numbers, phrases
from insightlite.support.i18n import N_, _, listed, sentences

# Each rule's title, and the usual fix.
# fmt: off
_ADVICE = {
    Rule.UNTRUSTWORTHY: (
        N_("This profile is in doubt"),
        N_("Copy the whole folder, or profile again. Until then the findings may mislead."),
    ),
    Rule.DEBUG_PRINT: (
        N_("Debug printing is left on"),
        N_("Remove the call, or build with ASCENDC_DUMP=0. Then profile again."),
    ),
    Rule.SCALAR_BOUND: (
        N_("Scalar code starves the other pipes"),
        N_("Use larger tiles, hoist index arithmetic and set-up out of loops, and make shapes compile-time constants."),
    ),
    Rule.SCALAR_ACCESS: (
        N_("Elements are handled one at a time"),
        N_("Use vector calls (Duplicate, Gather, Brcb, reductions), not GetValue and SetValue."),
    ),
    Rule.NO_OVERLAP: (
        N_("Copies and compute do not overlap"),
        N_("Give each queue two buffers in InitBuffer, so that the next tile loads while this one computes."),
    ),
    Rule.SMALL_COPIES: (
        N_("Copies are too small"),
        N_("Aim for 16 KiB a copy: use larger tiles, or one strided DataCopy in place of a loop over rows."),
    ),
    Rule.MISALIGNED_COPIES: (
        N_("Copies are not aligned"),
        N_("Put tile edges and the inner axis on multiples of 512 B; pad if need be."),
    ),
    Rule.LOW_LANE_USE: (
        N_("Vector instructions do too little each"),
        N_("Cover many rows with one call, use the counter mask mode, or merge or transpose a short inner axis."),
    ),
    Rule.BANK_CONFLICTS: (
        N_("UB banks conflict"),
        N_("Offset or pad the buffers, and avoid block strides of 8 or 16."),
    ),
    Rule.BARRIER_ALL: (
        N_("A PIPE_ALL barrier runs in the loop"),
        N_("Use a flag between the two pipes concerned, or a barrier on one pipe."),
    ),
    Rule.ICACHE_MISSES: (
        N_("The instruction cache misses"),
        N_("Unroll and inline less, and build one specialised kernel for each tiling key."),
    ),
    Rule.CORE_IMBALANCE: (
        N_("Cores finish at different times"),
        N_("Spread the remainder over all cores, or make the tile count a multiple of the core count."),
    ),
    Rule.FEW_CORES: (
        N_("Too few cores work"),
        N_("Raise the block dim to the number of cores, and share the tiles out among them."),
    ),
    Rule.LAUNCH_OVERHEAD: (
        N_("Starting up takes much of the time"),
        N_("For tiny shapes use fewer cores, keep the tiling data small, or fuse this operator with its neighbours."),
    ),
    Rule.LOW_L2_HIT: (
        N_("Loads mostly miss L2"),
        N_("If data is read more than once, order the tiles for reuse, or keep it in L1 or UB."),
    ),
    Rule.CROSS_CORE_WAIT: (
        N_("Cube and vector cores wait for each other"),
        N_("Add workspace slots, start the next matmul before this vector step, and call SyncAll less."),
    ),
    Rule.BOUND_LINE: (
        N_("This sets the pace"),
        N_("To go faster, do less here or find a cheaper way. Work hidden behind it costs nothing."),
    ),
}
_OF_NO_LINE = (Rule.UNTRUSTWORTHY, Rule.FEW_CORES, Rule.CORE_IMBALANCE, Rule.LAUNCH_OVERHEAD)
_PYTHON_FIXES = {
    Rule.DEBUG_PRINT: N_("Remove the call, and profile again."),
    Rule.SCALAR_ACCESS: N_("Integer compares and some types fall back to scalar loops: cast to fp32."),
    Rule.NO_OVERLAP: N_("Turn on multibuffer in Triton, or use T.Pipelined in TileLang."),
    Rule.SMALL_COPIES: N_("Use larger blocks, and load them contiguously."),
}
# fmt: on


class _Figures(Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        spell = {"time": numbers.duration, "share": _whole_percent, "size": numbers.binary_size, "short": numbers.short}
        return spell[format_spec](value) if format_spec in spell else super().format_field(value, format_spec)


def _whole_percent(fraction: float) -> str:
    return "<1%" if 0 < fraction < 0.005 else f"{fraction:.1%}" if 0.045 <= fraction < 0.05 else f"{fraction:.0%}"


def spelt(message: Message) -> str:
    return sentences(_Figures().format(message.template, **message.figures))


def title_of(finding: Finding) -> str:
    return finding.title or _(_ADVICE[finding.rule][0])


def fix_of(finding: Finding) -> str:
    if finding.frame and finding.frame.file.endswith(".py") and finding.rule in _PYTHON_FIXES:
        return _(_PYTHON_FIXES[finding.rule])
    return finding.fix or _(_ADVICE[finding.rule][1])


def severity_of(diagnosis: Diagnosis, finding: Finding) -> str:
    """For JSON, so never translated."""
    return "problem" if diagnosis.is_problem(finding) else "note"


def gain_text(diagnosis: Diagnosis, finding: Finding) -> str:
    if not finding.gain_ps:
        return ""
    text = (
        _("if it were free: ≈{time} less ({share})")
        if finding.rule is Rule.BOUND_LINE
        else _("could save ≈{time} ({share})")
    )
    return text.format(
        time=numbers.duration(finding.gain_ps), share=_whole_percent(finding.gain_ps / diagnosis.duration_ps)
    )


def place_text(profile: Profile, finding: Finding) -> str:
    if finding.frame:
        return f"{finding.frame.short}  {profile.code.line(finding.frame)}".strip()
    timeline = profile.timeline
    return (
        listed(f"{phrases.site_address(timeline, s)} {phrases.site_name(timeline, s)}" for s in finding.sites)
        if timeline
        else ""
    )


def closing_text(profile: Profile, diagnosis: Diagnosis) -> str:
    """What the critical path is made of; or, as counters name no line, how to find one."""
    if profile.board and any(f.rule not in _OF_NO_LINE and diagnosis.is_problem(f) for f in diagnosis.findings):
        return _("To find the line, build with -g and profile with msprof op simulator.")
    if (facts := diagnosis.facts) is None or not facts.span_ps:
        return ""
    parts = {**facts.pipe_ps, _("unexplained"): facts.time_of(~facts.is_explained)}
    shares = (
        f"{name} {_whole_percent(facts.share(time))}" for name, time in parts.items() if facts.share(time) >= 0.005
    )
    return _("Critical path: {shares}").format(shares=listed(shares))
