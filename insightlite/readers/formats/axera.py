"""Axera's `ax_run_model` and its relatives: console logs, and `--save-benchmark` JSON.

A log is read as a row of tokens, not of lines, because a paste may have lost its line breaks.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from insightlite.model.benchmark import Benchmark, Check
from insightlite.model.code import base_name
from insightlite.model.launches import Launches, Summaries
from insightlite.model.profile import Profile
from insightlite.model.run import Run
from insightlite.model.warnings import ProfileWarning, WarningCode
from insightlite.readers.context import LoadContext
from insightlite.readers.files.file_preview import preview_of
from insightlite.readers.files.logs import NUMBER, US_PER_UNIT, log_text, parse_number
from insightlite.readers.files.values import number
from insightlite.readers.formats.chrome.reader import file_title
from insightlite.support.errors import InputError, file_error
from insightlite.support.i18n import _

_SIGNS = re.compile(
    r"Run AxModel|min\s*=\s*[\d.,]+\s*ms\s*max\s*=|Repeat \d+ times, avg time"
    r"|Model verify failed|Verify (file|tensor|stimulus)|\[ERROR\] Run model",
    re.IGNORECASE,
)
_BANNER_KEYS = (
    "model|type|vnpu(?: \\d (?:quota|bw)| latency)?|affinity|warmup|repeat|batch"
    "|(?:pulsar2|engine|tool|axclrt) ver|cmm size|sleep|shape groups|skip running|input|output"
)
_OTHER_KEYS = "model file|using provider|chip type|soc name|vnpu type|engine version|model type|compiler version"
_TOKEN = re.compile(
    "|".join(
        (
            r"(?P<banner>Run AxModel\s*:)",
            r"(?P<tool>ax(?:cl)?_run_model(?=\s+-))",
            r"(?P<help>--help|usage\s?:)",
            r"(?P<crash>Segmentation fault|Aborted|Killed|Bus error)",
            r"(?P<command>\s(?:-m|--model)[ =]+(?P<named>\S{1,500}?\.(?:axmodel|joint)))",
            r"(?P<verify>--verify\b)",
            rf"(?P<figure>min|max|avg|median|\d\d?%)\s*=\s*(?P<value>{NUMBER})\s*(?P<unit>[mu]?s)",
            rf"Repeat (?P<times>\d{{1,9}}) times, avg time (?P<avg>{NUMBER}) ms, "
            rf"max_time (?P<max>{NUMBER}) ms, min_time (?P<min>{NUMBER}) ms",
            r"(?P<mismatch>Model verify failed|Verify (?:file|tensor|stimulus)|Byte not match"
            r"|File size do not match|File not exist|Cannot read\.)",
            r"(?P<error>\[ERROR\])",
            rf"(?P<key>{_OTHER_KEYS}|{_BANNER_KEYS})\s?:",
            r"(?P<rule>-{8,}|\[INFO\]|image file\s?:)",
        )
    ),
    re.IGNORECASE,
)
_MAX_VALUE = 300
_MEDIAN = 50


@dataclass
class _Draft:
    benchmark: Benchmark = field(default_factory=Benchmark)
    has_banner: bool = False
    has_command: bool = False
    tool_at: int | None = None  # where its command line begins, until that has ended
    is_tools: bool = False
    verifies: bool = False

    @property
    def has_ended(self) -> bool:
        return self.benchmark.mean_us is not None or bool(self.benchmark.errors)


def run_of_file(path: Path) -> Run | None:
    preview = preview_of(path)
    if preview.has_json(rb'"average_inference_time_us"') or _SIGNS.search(preview.text):
        return Run(path, "launches", file_title(path), path.stat().st_mtime)
    return None


def load(run: Run, context: LoadContext) -> Profile:
    return _profile(run, _read(run.path), [])


def load_many(whole: Run, runs: Sequence[Run]) -> Profile:
    benchmarks, warnings = [], []
    for run in runs:
        try:
            benchmarks += _read(run.path)
        except InputError as error:
            warnings.append(WarningCode.PART_LEFT_OUT.says(str(error)))
    return _profile(whole, benchmarks, warnings)


def _read(path: Path) -> list[Benchmark]:
    text = log_text(path)
    benchmarks = [_of_json(path, text)] if preview_of(path).is_json else list(_of_log(text))
    if not benchmarks:
        raise file_error(path, _("nothing was collected: it has no run of a model"))
    for benchmark in benchmarks:
        benchmark.name = base_name(benchmark.model) if benchmark.model else path.stem
    return benchmarks


def _of_json(path: Path, text: str) -> Benchmark:
    try:
        content = json.loads(text)
        info = content.get("info", content)
        figures = [
            number(info.get(key))
            for key in ("min_time_cost", "average_inference_time_us", "max_time_cost", "repeat_times", "cmm_size")
        ]
    except (ValueError, AttributeError, RecursionError) as error:
        raise file_error(path, _("the JSON is damaged or cut short ({cause})").format(cause=error)) from error
    low, mean, high, repeats, memory = (None if np.isnan(figure) else figure for figure in figures)
    return Benchmark(
        model=str(info.get("model_path") or "") or None,
        repeats=round(repeats) if repeats else None,
        min_us=low,
        mean_us=mean,
        max_us=high,
        memory_bytes=None if memory is None else round(memory),
        check={"pass": Check.PASSED, "failed": Check.FAILED}.get(str(info.get("verified")), Check.NOT_CHECKED),
    )


def _of_log(text: str) -> Iterator[Benchmark]:
    tokens, drafts = list(_TOKEN.finditer(text)), [_Draft()]
    for token, end in zip(tokens, [*(token.start() for token in tokens[1:]), len(text)], strict=False):
        rest = text[token.end() : min(end, token.end() + _MAX_VALUE)].partition("\n")[0]
        if _begins_a_run(token, drafts[-1]):
            drafts.append(_Draft())
        if (key := (token["key"] or "").lower()) == "model" and _is_another(rest, drafts[-1]):
            drafts[-1].has_banner = False  # that command printed nothing
            drafts.append(_Draft(has_banner=True))
        if (at := drafts[-1].tool_at) is not None and (
            key or token["help"] or re.search(r"(?<!\\)\n", text[at : token.end()])
        ):
            drafts[-1].tool_at = None
        _take(token, rest, drafts[-1])
    for draft in drafts:
        benchmark = draft.benchmark
        if (
            draft.verifies
            and benchmark.check is Check.NOT_CHECKED
            and benchmark.mean_us is not None
            and not benchmark.errors
        ):
            benchmark.check = Check.PASSED  # a pass prints no verdict; a failure would have
        was_started = draft.has_banner or (draft.is_tools and draft.has_command)
        if (
            was_started
            or benchmark.mean_us is not None
            or (benchmark.errors and (draft.has_command or len(drafts) == 1))
        ):
            yield benchmark


def _is_another(model: str, draft: _Draft) -> bool:
    named = draft.benchmark.model
    return draft.has_banner and draft.has_command and base_name(named or "") != base_name(model.strip())


def _begins_a_run(token: re.Match[str], draft: _Draft) -> bool:
    key = (token["key"] or "").lower()
    if token["tool"]:
        return True
    if token["command"]:
        return draft.has_command or draft.has_banner or draft.has_ended
    if token["banner"]:
        return draft.has_banner or draft.has_ended
    if key in ("model file", "using provider"):
        return draft.has_ended
    return bool(token["times"] or (token["figure"] or "").lower() == "min") and draft.benchmark.min_us is not None


def _take(token: re.Match[str], rest: str, draft: _Draft) -> None:
    benchmark = draft.benchmark
    draft.has_banner |= bool(token["banner"])
    draft.verifies |= bool(token["verify"]) and draft.tool_at is not None
    if token["tool"]:
        draft.tool_at, draft.is_tools = token.start(), True
    elif token["crash"] and not draft.has_ended:
        benchmark.errors.append(token["crash"])
    elif token["command"]:
        draft.has_command, benchmark.model = True, token["named"]
    elif figure := (token["figure"] or "").lower():
        time_us = round(parse_number(token["value"]) * US_PER_UNIT[token["unit"].lower()], 6)
        if figure in ("min", "max", "avg"):
            setattr(benchmark, {"avg": "mean_us"}.get(figure, f"{figure}_us"), time_us)
        else:
            benchmark.percentiles_us[_MEDIAN if figure == "median" else int(figure[:-1])] = time_us
    elif token["times"]:
        benchmark.repeats = int(token["times"])
        benchmark.min_us, benchmark.mean_us, benchmark.max_us = (
            round(parse_number(token[name]) * 1000, 6) for name in ("min", "avg", "max")
        )
    elif token["mismatch"] or token["error"]:
        benchmark.check = Check.FAILED if token["mismatch"] else benchmark.check
        benchmark.errors += filter(None, [((token["mismatch"] or "") + rest).strip()])
    elif (
        (key := (token["key"] or "").lower())
        and not draft.has_ended
        and (draft.has_banner or re.fullmatch(_OTHER_KEYS, key))
    ):
        _set(benchmark, key, rest.strip())


def _set(benchmark: Benchmark, key: str, value: str) -> None:
    count = re.match(r"\d{1,18}", value.replace(",", ""))
    if key in ("model", "model file"):
        benchmark.model = value or benchmark.model
    elif key in ("type", "model type"):
        benchmark.mode = value
    elif key == "affinity":
        benchmark.affinity = value
    elif key == "repeat" and count:
        benchmark.repeats = int(count[0])
    elif key == "cmm size" and count:
        benchmark.memory_bytes = int(count[0])
    elif value and key not in ("input", "output"):
        benchmark.settings[key] = value


def _profile(run: Run, benchmarks: list[Benchmark], warnings: list[ProfileWarning]) -> Profile:
    paths = Counter(name for name, _model in {(benchmark.name, benchmark.model) for benchmark in benchmarks})
    for benchmark in benchmarks:
        if benchmark.model and paths[benchmark.name] > 1:  # one name in two folders is two models
            benchmark.name = benchmark.model
    totals, seen = Counter(benchmark.name for benchmark in benchmarks), Counter[str]()
    for benchmark in benchmarks:
        if totals[benchmark.name] > 1:
            seen[benchmark.name] += 1
            benchmark.name += f" #{seen[benchmark.name]}"
        warnings += _checked(benchmark)
    names, index = np.unique([benchmark.name for benchmark in benchmarks], return_inverse=True)
    count, low, mean, high = (
        np.array([getattr(b, key) for b in benchmarks], float) for key in ("repeats", "min_us", "mean_us", "max_us")
    )
    count[np.isnan(mean)] = np.nan  # the repeats of a failed run were only planned
    launches = Launches(names.tolist(), index, mean, {}, summaries=Summaries(count, count * mean, low, high))
    return Profile(run, launches=launches, benchmarks=benchmarks, warnings=tuple(dict.fromkeys(warnings)))


def _checked(benchmark: Benchmark) -> Iterator[ProfileWarning]:
    figures = benchmark.percentiles_us
    if figures.get(5, 0) > figures.get(99, np.inf):
        benchmark.percentiles_us = {100 - share: time_us for share, time_us in figures.items()}
        yield WarningCode.CORRECTED.says(
            _(
                "This version of the tool prints its percentiles in reverse. "
                "They are turned round here: its 5% is the 95th."
            )
        )
    benchmark.percentiles_us = dict(sorted(benchmark.percentiles_us.items()))
    cause = benchmark.errors[0] if benchmark.errors else ""
    if benchmark.check is Check.FAILED:
        yield WarningCode.FAILED_RUN.says(
            _("The outputs of {model} failed verification. {cause}"), model=benchmark.name, cause=cause
        )
    elif benchmark.has_failed and cause:
        yield WarningCode.FAILED_RUN.says(_("The run of {model} failed. {cause}"), model=benchmark.name, cause=cause)
    elif benchmark.has_failed:
        yield WarningCode.FAILED_RUN.says(
            _("The log ends before the timings of {model}: the run failed, or the log is cut."), model=benchmark.name
        )
