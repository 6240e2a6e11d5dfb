"""Time in kernels: those that are worth tuning, and those that need not run as they do."""

import re
from collections.abc import Iterator

import numpy as np

from insightlite.analysis.launches.application import MOST_LAUNCHES, Application, Candidate
from insightlite.analysis.launches.groups import By, grouped
from insightlite.analysis.rules import few_cores
from insightlite.analysis.rules.application.evidence import largest_types, rows_of
from insightlite.analysis.rules.board_facts import FEWEST_CORES, LONG_RUN_US
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.model.launches import Labels, LaunchKind
from insightlite.model.timeline import PS_PER_US, PipeKind, Role
from insightlite.support.i18n import N_, _, listed, ngettext, sentences

WORTH_TUNING = Rule(
    "worth-tuning", N_("A kernel is worth tuning"), N_("Profile it alone to see what holds it back."), has_line=False
)
LAYOUT = Rule(
    "layout-changes",
    N_("Casts and layout changes take much"),
    N_("Keep tensors in the type and layout that the next operator wants, or fuse the conversion into it."),
    has_line=False,
)
FALLBACK = Rule(
    "cpu-fallback",
    N_("Work falls back to the AI CPU"),
    N_("Use another operator, or a data type that the AI Core supports for it: often int32 for int64."),
    has_line=False,
)

_CONVERSION = re.compile(
    r"Cast|TransData\w*|Transpose\w?|AsStrided|ViewCopy|aten::(copy_|_to_copy|contiguous|clone)", re.IGNORECASE
)
_MOST_TO_TUNE, _WORTH_TUNING_FROM = 5, 0.02  # of the compute
_NEAR_ITS_LIMIT = 0.8  # [H] a pipe's ratio
_FEW = 0.5  # [H] of the cores
_MANY_BLOCKS = 4


def worth_tuning(application: Application) -> Iterator[Finding]:
    """A finding is of a kernel, so that one with a new shape each time is not lost. It names its largest shape."""
    for place, kernel in enumerate(application.kernels[:_MOST_TO_TUNE]):
        if place and kernel.at_stake_ps < _WORTH_TUNING_FROM * application.compute_ps:
            return
        main = application.main_shape(kernel)
        count = ngettext("{count:,} launch", "{count:,} launches", main.count or 0).format(count=main.count or 0)
        launches = (
            _("{launches}, with a median of {median:time}.") if main.median_us and main.count != 1 else _("{launches}.")
        )
        text = sentences(
            _("That is {share:share} of the compute."),
            _("Of its {shapes:,} shapes, this one takes {time:time}.") if kernel.shapes > 1 else "",
            launches if main.count else "",
            _("Inputs: {data_types}.") if main.data_types else "",
            _pipe_remark(main),
            _turn_remark(main),
        )
        pipe, ratio = main.busiest or (None, None)
        evidence = say(
            text,
            share=kernel.at_stake_ps / application.compute_ps,
            shapes=kernel.shapes,
            time=main.at_stake_ps,
            launches=count,
            median=(main.median_us or 0) * PS_PER_US,
            data_types=listed(main.data_types),
            pipe=pipe and pipe.pipe,
            ratio=ratio,
            turn=main.turn,
        )
        yield Finding(
            WORTH_TUNING,
            evidence,
            kernel.at_stake_ps,
            title=_("Tune {kernel}").format(kernel=kernel.profiled_as or kernel.kernel),
            kernel=main.kernel,
            shape=main.shape or "",
            command=main.command or "",
            rows=rows_of(application, kernel.launches),
        )


def _turn_remark(candidate: Candidate) -> str:
    if candidate.turn > MOST_LAUNCHES:
        return _(
            "It first runs as launch {turn:,}, beyond the reach of msprof op: launch it from a program of its own."
        )
    return _("It is the last launch that the command records.") if candidate.turn > 1 else ""


def _pipe_remark(candidate: Candidate) -> str:
    if candidate.busiest is None:
        return _("No pipe ratios were collected for it.")
    pipe, ratio = candidate.busiest
    text = _("Its busiest pipe is {pipe}, at {ratio:share}.")
    if pipe.kind is PipeKind.SCALAR:
        return sentences(text, _("That ratio includes waiting."))
    if ratio < _NEAR_ITS_LIMIT:
        return text
    is_compute = pipe.kind.role is Role.COMPUTE
    return sentences(text, _("It would have to compute less.") if is_compute else _("It would have to move less."))


def layout_changes(application: Application) -> Iterator[Finding]:
    launches, own = application.launches, application.of_kind(LaunchKind.KERNEL)
    labels = launches.types or Labels(launches.kernels, launches.kernel)
    converts = np.array([_CONVERSION.fullmatch(text) is not None for text in labels.texts])
    if len(chosen := own[converts[labels.of_launch[own]]]) and (time_ps := application.time_ps(chosen)):
        text = _("Launches that only convert: {count:,}, which are {share:share} of the compute. Most is {types}.")
        share, types = time_ps / application.compute_ps, largest_types(application, chosen)
        yield Finding(
            LAYOUT, say(text, count=len(chosen), share=share, types=types), time_ps, rows=rows_of(application, chosen)
        )


def cpu_fallback(application: Application) -> Iterator[Finding]:
    if len(chosen := application.of_kind(LaunchKind.FALLBACK)):
        text = _("Launches on the AI CPU: {count:,}. Most is {types}.")
        evidence = say(text, count=len(chosen), types=largest_types(application, chosen))
        yield Finding(FALLBACK, evidence, application.time_ps(chosen), rows=rows_of(application, chosen))


def knows_cores(application: Application) -> bool:
    """Whether a launch on few cores would show: the chip is known to have split cores, or some launch uses many."""
    launches = application.launches
    if launches.blocks is None or launches.sides is None:
        return False
    return _is_split_chip(application) or bool(np.nanmax(launches.blocks) > _MANY_BLOCKS)


def _is_split_chip(application: Application) -> bool:
    return any(pipe.side in FEWEST_CORES for pipe in application.launches.ratios)


def on_few_cores(application: Application) -> Iterator[Finding]:
    launches, own = application.launches, application.of_kind(LaunchKind.KERNEL)
    assert launches.blocks is not None and launches.sides
    is_split_chip, cores = _is_split_chip(application), np.full(len(launches), np.nan)
    for number, side in enumerate(launches.sides.texts):
        if side in FEWEST_CORES:  # of an unknown chip, only what other launches use is sure to be there
            is_of_side = launches.sides.of_launch == number
            seen = np.nan_to_num(launches.blocks[is_of_side]).max()
            cores[is_of_side] = FEWEST_CORES[side] if is_split_chip else min(FEWEST_CORES[side], seen) or np.nan
    used = launches.blocks / cores
    if not len(chosen := own[(used[own] <= _FEW) & (launches.duration_us[own] > 2 * LONG_RUN_US)]):
        return
    groups, gain_us = grouped(launches, By.SHAPE, chosen), launches.duration_us[chosen] * (1 - used[chosen])
    worst = int(np.bincount(groups.group, gain_us).argmax())
    first = int(groups.first[worst])
    text = _(
        "Long launches on half of the cores or fewer: {count:,}. "
        "This one has a block dim of {blocks:.0f}, and the chip at least {cores:.0f} such cores."
    )
    yield Finding(
        few_cores.RULE,
        say(text, count=len(chosen), blocks=launches.blocks[first], cores=cores[first]),
        min(round(gain_us.sum() * PS_PER_US), application.time_ps(chosen)),
        kernel=groups.names[worst],
        shape=launches.shapes.at(first) if launches.shapes else "",
        rows=rows_of(application, chosen),
    )
