"""What a search met that looks like a run, and cannot be read. Passing over it in silence would open an older one."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from insightlite.model.run import Run
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.discovery.catalog import READERS
from insightlite.readers.files.folder import Folder, is_named_like_a_run, recorded_at
from insightlite.readers.files.unreadable import why_unreadable
from insightlite.support.errors import InputError, cause_of
from insightlite.support.i18n import _, ngettext

# The names that tools give to the file which makes a run.
_PROFILE_NAME = re.compile(
    r"(visualize_data\.bin|(trace|trace_view|trace_core\d+|merged_swimlane)\.json|(op_summary.*|kernel_details)\.csv)"
    r"(\.gz)?",
    re.IGNORECASE,
)
_NAMED = 5


class PassedOver(NamedTuple):
    path: Path
    cause: str
    recorded_at: float = 0  # 0 if nothing says that it is a run

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


def unreadable_in(folder: Folder, unknown_files: Sequence[str], has_run: bool) -> Iterator[PassedOver]:
    """`unknown_files` are those that no reader took."""
    advice = None if has_run else next(filter(None, (reader.advice(folder) for reader in READERS.values())), None)
    if advice:
        yield _at(folder.path, advice)
        return
    for path in (folder.path / name for name in unknown_files if _PROFILE_NAME.fullmatch(name)):
        try:
            yield _at(path, why_unreadable(path))
        except InputError as error:
            yield _at(path, str(error).removeprefix(f"{path}: "))
        except OSError as error:
            yield _at(path, cause_of(error))


def unlisted(path: Path, error: OSError) -> PassedOver:
    return _at(path, cause_of(error)) if is_named_like_a_run(path) else PassedOver(path, cause_of(error))


def empty_runs(folders: Sequence[Path], runs: Sequence[Run], explained: Sequence[PassedOver]) -> list[PassedOver]:
    """Of the folders that are named like a run, those with neither a run nor another complaint in them."""
    paths = [each.path for each in runs] + [each.path for each in explained]
    holding = {folder for path in paths for folder in (path, *path.parents)}
    cause = _("it holds no profile. The collector failed, or is still running")
    return [_at(folder, cause) for folder in folders if is_named_like_a_run(folder) and folder not in holding]


def without_raw_data_of_runs(passed_over: Sequence[PassedOver], runs: Sequence[Run]) -> list[PassedOver]:
    """Raw logs stay beside what was made of them."""
    holding = {folder for run in runs for folder in run.path.parents}
    return [each for each in passed_over if each.path not in holding]


def warnings_about(passed_over: Sequence[PassedOver]) -> list[ProfileWarning]:
    """The newest first."""
    ranked = sorted(passed_over, key=lambda each: -each.recorded_at)
    warnings = [WarningCode.PASSED_OVER.says(_("Passed over {what}."), what=each) for each in ranked[:_NAMED]]
    if (count := len(ranked) - _NAMED) > 0:
        text = ngettext(
            "{count:,} more was passed over. `insightlite runs` lists all.",
            "{count:,} more were passed over. `insightlite runs` lists all.",
            count,
        )
        warnings.append(WarningCode.PASSED_OVER.says(text, count=count))
    return warnings


def _at(path: Path, cause: str) -> PassedOver:
    with contextlib.suppress(OSError):
        return PassedOver(path, cause, recorded_at(path))
    return PassedOver(path, cause)
