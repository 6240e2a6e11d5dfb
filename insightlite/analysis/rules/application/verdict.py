"""Running an application's rules, and saying in a sentence where its time goes."""

from insightlite.analysis.launches.application import Application
from insightlite.analysis.rules import few_cores
from insightlite.analysis.rules.application import kernels, waiting
from insightlite.analysis.rules.finding import Finding, Message, Rule, say
from insightlite.analysis.rules.unchecked import Remedy
from insightlite.support.i18n import _, sentences

RULES = (waiting.HOST_BOUND, waiting.EXPOSED, waiting.TINY, kernels.LAYOUT, kernels.FALLBACK, few_cores.RULE)

_WORTH_A_NOTE, _OF_THE_COMPUTE = 0.02, 0.05  # of the duration; or of the compute, which a long wait would dwarf


def findings_of(application: Application) -> tuple[list[Finding], dict[Rule, Remedy]]:
    """The most at stake first. With the rules that could not be checked."""
    launches, found, unchecked = application.launches, list[Finding](), dict[Rule, Remedy]()
    if device := application.device:
        for check in (waiting.host_bound, waiting.exposed_communication, waiting.tiny_launches):
            found += check(application, device)
    else:
        unchecked |= dict.fromkeys((waiting.HOST_BOUND, waiting.EXPOSED, waiting.TINY), Remedy.START_TIMES)
    found += (*kernels.layout_changes(application), *kernels.cpu_fallback(application))
    if launches.types is None:
        unchecked[kernels.LAYOUT] = Remedy.TYPES
    if launches.kinds is None:
        unchecked[kernels.FALLBACK] = Remedy.TYPES
    if kernels.knows_cores(application):
        found += kernels.on_few_cores(application)
    else:
        unchecked[few_cores.RULE] = Remedy.BLOCKS
    least_ps = min(_WORTH_A_NOTE * application.span_ps, _OF_THE_COMPUTE * application.compute_ps)
    found = [each for each in found if (each.gain_ps or 0) >= least_ps or each.rule is kernels.FALLBACK]
    return sorted([*found, *kernels.worth_tuning(application)], key=lambda each: -(each.gain_ps or 0)), unchecked


def verdict_of(application: Application, findings: list[Finding]) -> tuple[str | None, Message]:
    """The bound is in the JSON documents, so it is never translated."""
    advice, figures = "", dict[str, object]()
    if first := next(iter(application.kernels), None):
        figures = {"kernel": first.profiled_as or first.kernel, "share": first.at_stake_ps / application.compute_ps}
        advice = _("Tune {kernel} first: it is {share:share} of the compute.")
    if findings and findings[0].rule is not kernels.WORTH_TUNING:
        figures["title"] = findings[0].title or _(findings[0].rule.title)
        then = _("Of the kernels, {kernel} takes most: {share:share} of the compute.") if first else ""
        advice = sentences(_("The largest gain: {title}."), then)
    if (device := application.device) is None or not (whole := device.whole).span_ps:
        return None, say(sentences(_("The file does not tell how long the device is idle."), advice), **figures)
    times = {"compute": whole.compute_ps, "communication": whole.exposed_ps, "host": whole.idle_ps}
    bound = max(times, key=times.__getitem__)
    lead = {
        "compute": _("Most of the time goes to compute."),
        "communication": _("Most of the time goes to communication."),
        "host": _("The device is mostly idle, so faster kernels would gain little."),
    }[bound]
    shares = (
        _(
            "Of {span:time}, the device computes for {compute:share}, only communicates for {communication:share}, "
            "and is idle for {host:share}."
        )
        if whole.exposed_ps or whole.hidden_ps
        else _("Of {span:time}, the device computes for {compute:share}, and is idle for {host:share}.")
    )
    is_idle = 2 * whole.idle_ps > whole.span_ps
    which = _("This is {device}, the slowest of {devices}.") if len(application.devices) > 1 else ""
    return bound, say(
        sentences(lead if 2 * times[bound] > whole.span_ps else "", shares, which, "" if is_idle else advice),
        span=whole.span_ps,
        device=device.name,
        devices=len(application.devices),
        **{name: time_ps / whole.span_ps for name, time_ps in times.items()},
        **figures,
    )
