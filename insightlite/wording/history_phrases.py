"""The rounds of tuning in words."""

import time

from insightlite.analysis.kept import RULES
from insightlite.model.fields import Unit
from insightlite.model.kept import Work
from insightlite.support.i18n import _, listed
from insightlite.wording import numbers
from insightlite.wording.phrases import shortened, without_hash


def kernel_title(work: Work) -> str:
    return work.title or (_("Application") if work.kernels else "?")


def series_title(work: Work, run_kind: str) -> str:
    """With all that can tell it from another series."""
    size = (
        _("writes {size}").format(size=numbers.quantity(work.written_bytes, Unit.BYTES)) if work.written_bytes else ""
    )
    mostly = _("mostly {kernel}").format(kernel=shortened(work.kernels[0], 40)) if work.kernels else ""
    file = work.file if work.kernel else ""
    remark = listed(filter(None, (run_kind, file, shortened(work.shape, 40), size, mostly)))
    return _("{text} ({remark})").format(
        text=shortened(without_hash(work.full_name) or kernel_title(work), 60), remark=remark
    )


def moment(recorded_at: float) -> str:
    return time.strftime("%m-%d %H:%M:%S", time.localtime(recorded_at))


def rule_titles(rules: list[str]) -> str:
    return _("; ").join(_(RULES[rule].title) if rule in RULES else rule for rule in rules)
