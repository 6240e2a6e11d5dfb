"""A comparison in words."""

from typing import NamedTuple

from insightlite.analysis.compare.balance import changed_balance
from insightlite.analysis.compare.comparison import Comparison
from insightlite.analysis.compare.figures import UNEXPLAINED, Change, working_cores
from insightlite.analysis.compare.findings import FindingChange, Status
from insightlite.analysis.compare.lines import LineChange
from insightlite.analysis.compare.medians import MedianChange
from insightlite.analysis.compare.source_diff import Edit
from insightlite.model.board import Board
from insightlite.support.i18n import _, listed, ngettext, sentences
from insightlite.wording import finding_phrases, numbers
from insightlite.wording.phrases import shortened, titles_of, without_namespaces

_WORTH_NAMING = 0.15  # of the change in duration
_MAY_BE_NOISE, _NEXT_TO_NOTHING = 0.03, 0.0005


class Headline(NamedTuple):
    durations: str
    outcome: str
    tone: int  # -1 is better, 1 worse
    moved: list[str]


def both_titles(comparison: Comparison) -> list[str]:
    return titles_of([comparison.before.profile.run, comparison.after.profile.run])


def signed_time(change_us: float | None) -> str:
    return sign_of(change_us) + numbers.microseconds(None if change_us is None else abs(change_us))


def signed_share(before: float | None, after: float | None) -> str:
    if before is None or after is None or (after and not before):
        return numbers.MISSING
    change = (after - before) / abs(before) if before else 0
    return (
        f"×{numbers.short(change + 1)}"
        if change >= 9
        else sign_of(change) + numbers.percent(abs(change))
        if change
        else "0"
    )


def sign_of(value: float | None) -> str:
    return "" if not value else "+" if value > 0 else "−"


def tone_of(change: float | None) -> int:
    return 0 if not change else 1 if change > 0 else -1


def kernel_and_shape(change: MedianChange) -> str:
    case = change.case
    inputs = " ".join(shortened(text, 30) for text in (case.shape, case.data_types) if text)
    return f"{shortened(case.kernel, 40)} [{inputs}]" if inputs else case.kernel


def median_text(change: MedianChange) -> str:
    before_us, after_us = (side and side.median_us for side in (change.before, change.after))
    return _("The median of {kernel} went from {before} to {after} ({change}).").format(
        kernel=kernel_and_shape(change),
        before=numbers.microseconds(before_us),
        after=numbers.microseconds(after_us),
        change=signed_share(before_us, after_us),
    )


def headline(comparison: Comparison) -> Headline:
    """A kernel that became slower or faster is named even where the whole did not."""
    medians = [] if comparison.incomplete else comparison.medians
    named = _medians_to_name(medians) if len(medians) > comparison.is_of_medians else []
    whole = _of_the_whole(comparison, is_beyond_noise=bool(named and named[0].has_spread))
    if medians and comparison.is_of_medians and all(change.is_noise for change in medians):
        return Headline(whole.durations, _("No change beyond the spread of its launches"), 0, [])
    if not named:
        return whole
    moved = list(map(median_text, named))
    if whole.tone == tone_of(named[0].change_us):
        return whole._replace(moved=[*moved, *whole.moved])
    return whole._replace(tone=0, moved=moved)  # the whole went the other way, so it is neither good nor bad


def _medians_to_name(medians: list[MedianChange]) -> list[MedianChange]:
    """The worst, which is the one that fails a gate, and the one that saves most; the larger in time first."""
    slower = [change for change in medians[:1] if change.factor > 1 + _MAY_BE_NOISE]
    faster = sorted((x for x in medians if x.factor < 1 - _MAY_BE_NOISE), key=lambda x: x.total_change_us)
    return sorted([*slower, *faster[:1]], key=lambda change: -abs(change.total_change_us))


def factor_text(before_us: float, after_us: float) -> str:
    if before_us == after_us:
        return _("The same duration")
    text = (
        _("{factor}× as fast ({time}, {share})") if after_us < before_us else _("{factor}× as slow ({time}, {share})")
    )
    factor = max(before_us / after_us, after_us / before_us)
    return text.format(
        factor=f"{factor:.2f}" if factor >= 1.005 else f"{factor:.3f}",
        time=signed_time(after_us - before_us),
        share=signed_share(before_us, after_us),
    )


def _of_the_whole(comparison: Comparison, is_beyond_noise: bool) -> Headline:
    before_us, after_us, change_us = comparison.before_us, comparison.after_us, comparison.change_us
    durations = f"{numbers.microseconds(before_us)} → {numbers.microseconds(after_us)}"
    if (incomplete := comparison.incomplete) and before_us and after_us:
        is_after = incomplete is comparison.after.profile
        outcome = (
            _("No result: the run after is incomplete") if is_after else _("No result: the run before is incomplete")
        )
        return Headline(durations, outcome, 0, [])
    if (speedup := comparison.speedup) is None:
        moved = _what_moved(comparison, 0) if comparison.kernels and before_us is after_us is None else []
        return Headline(_("By name") if moved else durations, _("There is no speed-up for the whole"), 0, moved)
    if not change_us:
        is_same = not any(c.change_us for c in (*comparison.pipes, *comparison.kernels)) and not any(
            line.change_us for line in comparison.lines
        )
        return Headline(durations, _("No change") if is_same else _("The same duration"), 0, [])
    if abs(speedup - 1) < _NEXT_TO_NOTHING:
        return Headline(durations, _("All but the same duration ({time})").format(time=signed_time(change_us)), 0, [])
    assert before_us and after_us
    factor, outcome = max(speedup, 1 / speedup), factor_text(before_us, after_us)
    moved = _what_moved(comparison, change_us)
    if comparison.after.profile.run.kind != "simulator" and factor - 1 < _MAY_BE_NOISE and not is_beyond_noise:
        moved.append(_("Runs on hardware vary. Repeat both before you trust a change this small."))
    return Headline(durations, outcome, tone_of(change_us), moved)


def _what_moved(comparison: Comparison, change_us: float) -> list[str]:
    def named(changes: list[Change], least_us: float) -> str:
        large = [c for c in changes if c.change_us and abs(c.change_us) >= least_us]
        return listed(f"{shortened(change_name(c), 40)} {signed_time(c.change_us)}" for c in large[:3])

    moved, least_us = [], _WORTH_NAMING * abs(change_us)
    old_cores, new_cores = (working_cores(analysis) for analysis in (comparison.before, comparison.after))
    if old_cores and new_cores and old_cores != new_cores:
        moved.append(_("Working cores: {before} → {after}.").format(before=old_cores, after=new_cores))
    if loads := changed_balance(comparison):
        text = _(
            "The cause is the balance: the slowest core ran {before:.2f}× as long as the mean, and now {after:.2f}×."
        )
        return [text.format(before=loads[0].imbalance, after=loads[1].imbalance), *moved]
    if path := named(comparison.critical_path, least_us):
        moved.append(_("On the critical path: {changes}.").format(changes=path))
    elif pipes := named(comparison.side_pipes or comparison.pipes, least_us):
        moved.append(_("Busy time of a working core: {changes}.").format(changes=pipes))
    elif kernels := named(comparison.kernels, 0):
        moved.append(_("Mean time of a launch: {changes}.").format(changes=kernels))
    # Where only the overlap changed, no line's own work explains anything.
    work_us = sum(abs(pipe.change_us or 0) for pipe in comparison.pipes)
    if comparison.lines and (top := comparison.lines[0]).change_us and work_us >= least_us:
        text = _("Changed most: {line} ({edit}), {code}") if top.code else _("Changed most: {line}.")
        moved.append(
            text.format(
                line=top.frame.short,
                edit=edit_text(top) or _("same text"),
                code=shortened(without_namespaces(top.code), 50),
            )
        )
    elif comparison.pipes and comparison.critical_path and work_us < least_us:
        moved.append(_("The pipes do about the same work: what changed is how it overlaps or is spread."))
    return moved


def findings_text(comparison: Comparison) -> list[str]:
    """What is new and what is fixed, in a line each."""
    titles = {
        status: [finding_phrases.title_of(change.finding) for change in comparison.findings if change.status is status]
        for status in (Status.NEW, Status.FIXED)
    }
    text = _("{status}: {titles}.")
    return [
        text.format(status=status_name(status), titles=_("; ").join(names)) for status, names in titles.items() if names
    ]


def change_name(change: Change) -> str:
    return _("unexplained") if change.name == UNEXPLAINED else change.name


def edit_text(line: LineChange) -> str:
    pair = line.pair
    words = {Edit.REMOVED: _("removed"), Edit.ADDED: _("added"), Edit.EDITED: _("edited"), Edit.MOVED: _("moved")}
    was = _("was {line}").format(line=pair.before) if pair.before and pair.after and pair.before != pair.after else ""
    return listed(filter(None, (words.get(pair.edit), was)))


def status_name(status: Status) -> str:
    return {
        Status.NEW: _("New"),
        Status.FIXED: _("Fixed"),
        Status.UNCHANGED: _("Remains"),
        Status.UNKNOWN: _("Unknown"),
    }[status]


def finding_remark(comparison: Comparison, change: FindingChange) -> str:
    if change.status is Status.UNKNOWN:
        text = (
            _("Seen after, but the run before could not have shown it.")
            if change.after
            else _("Seen before, but the run after could not show it.")
        )
        return sentences(text, _("A larger problem hides it there, or that run lacks the data."))
    if change.before and change.after:
        old, new = (finding_phrases.formatted(finding.evidence) for finding in (change.before, change.after))
        return (
            _("Unchanged: {text}").format(text=new)
            if old == new
            else _("Before: {before} Now: {after}").format(before=old, after=new)
        )
    evidence = finding_phrases.formatted(change.finding.evidence)
    return evidence if change.after else _("Before: {text}").format(text=evidence)


def finding_place(comparison: Comparison, change: FindingChange) -> str:
    return finding_phrases.place_text((comparison.after if change.after else comparison.before).profile, change.finding)


def roofline_note(before: Board, after: Board) -> str:
    if before.rooflines and after.rooflines:
        return _("Hollow points are before, and filled ones after.")
    which = (
        _("Only the run before has a roofline.")
        if before.rooflines
        else _("Only the run after has a roofline.")
        if after.rooflines
        else _("Neither run has a roofline.")
    )
    if all(board.rooflines or board.has_empty_roofline for board in (before, after)):
        return sentences(which, _("An empty one was collected."))
    return sentences(which, _("msprof op --aic-metrics=Roofline collects one."))


def line_time_explanation() -> str:
    return _(
        "A line's work is summed over cores and pipes, so it is not elapsed time. Its change on the critical path is."
    )


def load_caption(label: str, times_us: list[float]) -> str:
    """Of the bars of one run's working cores."""
    text = ngettext(
        "{label}: one core, {slowest}", "{label}: {count:,} cores, slowest {slowest}, mean {mean}", len(times_us)
    )
    slowest, mean = map(numbers.microseconds, (max(times_us), sum(times_us) / len(times_us)))
    return text.format(label=label, count=len(times_us), slowest=slowest, mean=mean)
