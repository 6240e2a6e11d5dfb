"""Time in which the device computes nothing: it is idle, or waits for other devices."""

from collections.abc import Iterator

import numpy as np

from insightlite.analysis.launches.application import Application
from insightlite.analysis.launches.device_time import Device
from insightlite.analysis.launches.groups import By, grouped
from insightlite.analysis.rules.application.evidence import rows_of
from insightlite.analysis.rules.finding import Finding, Rule, say
from insightlite.model.launches import LaunchKind
from insightlite.model.timeline import PS_PER_US
from insightlite.support.i18n import N_, _

HOST_BOUND = Rule(
    "host-bound",
    N_("The host does not keep the device fed"),
    N_(
        "Launch less often: capture the step as a graph, fuse operators, or raise the batch size. "
        "Remove calls that wait for the device, such as .item()."
    ),
    has_line=False,
)
EXPOSED = Rule(
    "exposed-communication",
    N_("Communication is not hidden"),
    N_("Overlap it with compute: launch collectives early and asynchronously, in buckets."),
    has_line=False,
)
TINY = Rule(
    "tiny-launches",
    N_("Many launches are tiny"),
    N_("Fuse neighbouring operators, or batch them, so that each launch does more."),
    has_line=False,
)

IDLE_FROM = 0.1  # [H] of the span
_FEW_GAPS, _MOSTLY = 3, 0.5
_OUTLIER = 10  # [H] times the median of the other collectives of its type
TINY_US, TINY_FROM, _LAUNCH_GAP_US = 10, 20, 200  # [H] a longer gap is not the cost of a launch


def host_bound(application: Application, device: Device) -> Iterator[Finding]:
    idle_ps, gap_ps, launches = device.whole.idle_ps, device.gap_ps, application.launches
    if not idle_ps or idle_ps < IDLE_FROM * device.whole.span_ps:
        return
    longest = np.argsort(-gap_ps, kind="stable")[: np.count_nonzero(gap_ps)]
    text = _("The device stands idle for {idle:time}. Gaps: {count:,}, with a median of {median:time}.")
    text += " " + _("The longest, {longest:time}, ends with {kernel}.")
    title = fix = ""
    late = None
    if launches.launched_ps is not None and (is_known := ~np.isnan(launches.launched_ps[device.own])).mean() > _MOSTLY:
        late_ps = (launches.launched_ps[device.own] - (device.start_ps - gap_ps)).clip(0, gap_ps)[is_known]
        late = float(late_ps.sum() / max(1, gap_ps[is_known].sum()))
        text += " " + _("For {late:share} of the idle time, the host had not yet launched the next kernel.")
        if late < _MOSTLY:
            title = _("The device idles although its work is launched")
            fix = _("Look for streams that wait for events or copies, and for a long way from launch to start.")
    else:
        text += " " + _("Nothing here says when the host launched them, so the host is only the likely cause.")
    if not title and len(longest) > 4 * _FEW_GAPS and gap_ps[longest[:_FEW_GAPS]].sum() > _MOSTLY * idle_ps:
        fix = _("A few long pauses are most of it. See what the host does then: loading data, compiling or waiting.")
    evidence = say(
        text,
        idle=idle_ps,
        count=len(longest),
        median=np.median(gap_ps[longest]),
        longest=gap_ps[longest[0]],
        kernel=launches.kernels[launches.kernel[device.own[longest[0]]]],
        late=late,
    )
    worst = (int(device.start_ps[longest[0]] - gap_ps[longest[0]]), int(device.end_ps[longest[0]]))
    yield Finding(HOST_BOUND, evidence, idle_ps, title=title, fix=fix, close_up=worst)


def exposed_communication(application: Application, device: Device) -> Iterator[Finding]:
    whole, launches, own = device.whole, application.launches, application.of_kind(LaunchKind.COLLECTIVE)
    if not whole.exposed_ps:
        return
    start_ps, end_ps = device.start_ps[device.is_collective], device.end_ps[device.is_collective]
    exposed_ps = end_ps - start_ps - (device.compute.covered_until(end_ps) - device.compute.covered_until(start_ps))
    by_type, worst = grouped(launches, By.NAME, own), int(exposed_ps.argmax())
    most = int(np.bincount(by_type.group, exposed_ps).argmax())
    text = _("Compute hides {hidden:share} of {time:time} of communication. The most exposed type is {kernel}.")
    others = launches.duration_us[own][(by_type.group == by_type.group[worst]) & (np.arange(len(own)) != worst)]
    fix = ""
    is_outlier = len(others) > 1 and launches.duration_us[own[worst]] > _OUTLIER * np.median(others)
    if is_outlier and exposed_ps[worst] > whole.exposed_ps / 3:
        text += " " + _("One {name} alone takes {longest:time}, and the others a median of {median:time}.")
        fix = _(
            "Compare the ranks: the longest collective waits for a slower one, unless it moves far more data. "
            "Then overlap the rest with compute."
        )
    evidence = say(
        text,
        hidden=whole.hidden_ps / (whole.hidden_ps + whole.exposed_ps),
        time=whole.hidden_ps + whole.exposed_ps,
        kernel=by_type.names[most],
        name=by_type.names[by_type.group[worst]],
        longest=end_ps[worst] - start_ps[worst],
        median=np.median(others) * PS_PER_US if len(others) else 0,
    )
    yield Finding(EXPOSED, evidence, whole.exposed_ps, fix=fix, rows=rows_of(application, own))


def tiny_launches(application: Application, device: Device) -> Iterator[Finding]:
    launches = application.launches
    is_kernel = launches.are(LaunchKind.KERNEL)[device.own]
    is_tiny = is_kernel & (launches.duration_us[device.own] < TINY_US)
    tiny = device.own[is_tiny]
    # One kernel over and over is a benchmark's loop, which has nothing to fuse.
    if len(tiny) < max(TINY_FROM, _MOSTLY * is_kernel.sum()) or len(np.unique(launches.kernel[tiny])) < 2:
        return
    gaps_ps = int(device.gap_ps[is_tiny & (device.gap_ps < _LAUNCH_GAP_US * PS_PER_US)].sum())
    text = _(
        "{count:,} of {total:,} launches last under {limit} µs. They run for {time:time}, and the short gaps before "
        "them add {gaps:time}. The most frequent is {kernel}."
    )
    time_ps, kernel = application.time_ps(tiny), launches.kernels[int(np.bincount(launches.kernel[tiny]).argmax())]
    evidence = say(
        text, count=len(tiny), total=is_kernel.sum(), limit=TINY_US, time=time_ps, gaps=gaps_ps, kernel=kernel
    )
    yield Finding(TINY, evidence, time_ps + gaps_ps, rows=rows_of(application, tiny))
