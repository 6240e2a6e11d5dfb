"""Two runs, for scripts and notebooks."""

import pandas as pd

from insightlite.analysis.compare import comparison
from insightlite.api.frames import frame_of
from insightlite.api.profile import PathLike, Profile, as_path, read
from insightlite.model.warnings import sentences_of
from insightlite.output.documents.of_a_comparison import comparison_tables
from insightlite.readers.discovery.run_files import save_output
from insightlite.wording import compare_phrases


class Comparison:
    """What `compare` found. Each table has the largest change first, and is empty if a run lacks its data."""

    def __init__(self, before: Profile, after: Profile) -> None:
        """Not public: use `compare`."""
        self._result = comparison.compare(before._analysis, after._analysis)
        self._tables = comparison_tables(self._result)

    @property
    def before_us(self) -> float | None:
        return self._result.before.profile.in_real_us(self._result.before_us)

    @property
    def after_us(self) -> float | None:
        return self._result.after.profile.in_real_us(self._result.after_us)

    @property
    def speedup(self) -> float | None:
        """The duration before over the duration after."""
        return self._result.speedup

    @property
    def warnings(self) -> list[str]:
        """Why the runs may not be comparable."""
        return sentences_of(self._result.warnings)

    @property
    def warning_codes(self) -> list[str]:
        """One for each warning. Unlike the sentences, these never change."""
        return [warning.code.value for warning in self._result.warnings]

    def lines(self) -> pd.DataFrame:
        """Source lines, paired by their text. A line that is gone has no `after_line`, and costs 0."""
        return self._frame("lines")

    def findings(self) -> pd.DataFrame:
        """`status` is `new`, `fixed`, `unchanged`, or `unknown` where the other run could not have shown it."""
        return self._frame("findings")

    def critical_path(self) -> pd.DataFrame:
        """The critical path by pipe. These changes add up to the change in duration."""
        return self._frame("critical_path")

    def pipes(self) -> pd.DataFrame:
        """Busy time, as a mean over the working cores."""
        return self._frame("pipes")

    def waits(self) -> pd.DataFrame:
        """Wait time by pipe, as a mean over the working cores."""
        return self._frame("waits")

    def cores(self) -> pd.DataFrame:
        """How long each core ran."""
        return self._frame("cores")

    def instructions(self) -> pd.DataFrame:
        """Own time and count by instruction name, summed over cores."""
        return self._frame("instructions")

    def kernels(self) -> pd.DataFrame:
        """Of two tables of launches: each kernel's mean time and count."""
        return self._frame("kernels")

    def figures(self) -> pd.DataFrame:
        """Of two on-board runs: every figure of the details, in the order of their tables."""
        return self._frame("figures")

    def report(self, path: PathLike, *, comment: str = "") -> None:
        """Writes one self-contained HTML page, with the comment at its top."""
        from insightlite.output.report.pages import comparison_page

        runs = [self._result.before.profile.run, self._result.after.profile.run]
        save_output(as_path(path), comparison_page(self._result, comment=comment).encode(errors="replace"), runs)

    def _frame(self, table: str) -> pd.DataFrame:
        return frame_of([self._tables[table]])

    def _repr_html_(self) -> str:
        from insightlite.output.report.pages import comparison_page

        return comparison_page(self._result, is_brief=True)

    def __repr__(self) -> str:
        headline = compare_phrases.headline(self._result)
        return f"<insightlite.Comparison {headline.durations}: {headline.outcome}>"


def compare(before: Profile | PathLike, after: Profile | PathLike) -> Comparison:
    """Compares two profiles, or the runs at two paths. Raises `InputError` if a path holds several programs."""
    return Comparison(*(run if isinstance(run, Profile) else read(run, None, True, False) for run in (before, after)))
