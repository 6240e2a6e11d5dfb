"""The documents of `summary` and `details`."""

from itertools import islice

from insightlite.analysis import pipe_use
from insightlite.analysis.board.roofline import roofline_verdict
from insightlite.analysis.pipe_use import CoreUse
from insightlite.analysis.timeline.balance import balances
from insightlite.analysis.timeline.barriers import barriers_in
from insightlite.model.board import Board, SubBlocks
from insightlite.model.profile import Events, Profile
from insightlite.model.timeline import in_us
from insightlite.output.documents.common import Document, document, records
from insightlite.tables import board as board_tables
from insightlite.tables import pipes
from insightlite.tables.launches import host_table
from insightlite.tables.overview import Overview


def summary_document(overview: Overview) -> Document:
    profile, summary, sub_blocks = overview.profile, overview.summary, overview.sub_blocks
    untraced = _cores(profile, [pipe_use.of_untraced(core) for core in profile.untraced])
    content: Document = {
        "kind": profile.run.kind,
        "name": profile.run.name,
        "duration_us": profile.in_real_us(in_us(summary.duration_ps) if summary else profile.duration_us),
        "clock_mhz": profile.clock.mhz if profile.clock else None,
        "instructions": sum(core.executions for core in profile.untraced) or None,
        "pipes": [],
        "cores": untraced,
        "launches": records(overview.launches(), profile),
    }
    if sub_blocks is not None:
        sides = pipes.tables_by_side(sub_blocks).items()
        content["pipes"] = [
            pipe | {"side": side} for side, table in sides for pipe in _in_order(records(table), sub_blocks)
        ]
        content["cores"] = _cores(profile, [pipe_use.of_sub_block(sub_blocks, i) for i in range(len(sub_blocks))])
    elif summary:
        content["instructions"] = summary.instructions
        content["pipes"] = records(
            pipes.pipes_table([pipe_use.of_traced_pipe(pipe) for pipe in summary.pipes]), profile
        )
        content["cores"] = _cores(profile, pipe_use.of_summary(summary))
        if profile.instruction_set:
            content["sides"] = [
                {
                    "side": side.name or None,
                    "cores": len(side.cores),
                    "pipes": records(pipes.pipes_table(pipe_use.of_side(side)), profile),
                }
                for side in summary.sides
            ]
            content["barrier_cycles"] = barriers_in(profile, overview.selection).cycles
        if profile.events is Events.TASKS:
            content["balance"] = [balance._asdict() for balance in balances(summary)]
    if overview.listed.benchmarks:
        content["launches"] = [_with_own_entries(model) for model in content["launches"]]
    if device_time := overview.device_time():
        content["device_time"] = records(device_time)
    if profile.host:
        content["host"] = records(host_table(profile.host))
    if untraced:
        content["untraced_cores"] = untraced
    return document(profile.warnings, **content)


def _cores(profile: Profile, cores: list[CoreUse]) -> list[Document]:
    every_pipe = iter(records(pipes.pipes_table([pipe for core in cores for pipe in core.pipes]), profile))
    entries = zip(cores, records(pipes.cores_table(cores), profile), strict=True)
    return [entry | {"pipes": list(islice(every_pipe, len(core.pipes)))} for core, entry in entries]


def _in_order(entries: list[Document], sub_blocks: SubBlocks) -> list[Document]:
    """As the data flows, not by ratio, so that a pipe keeps its place from run to run."""
    return sorted(entries, key=lambda entry: list(sub_blocks.pipes).index(entry["name"]))


def _with_own_entries(model: Document) -> Document:
    """The table has a column for each percentile and setting of any model."""
    groups = {key: model.get(key, {}).items() for key in ("percentiles_us", "settings")}
    return model | {key: {name: value for name, value in items if value is not None} for key, items in groups.items()}


def details_document(profile: Profile, board: Board, block: int | None) -> Document:
    facts, verdict = board.facts, roofline_verdict(board)
    tables = [
        {
            "name": table.title,
            "topic": table.topic.value,
            "figures": [
                {"name": f.name, "unit": f.unit.value, "by_block": board_tables.values_by_block(f)}
                for f in table.fields
            ],
        }
        for table in board.tables
    ]
    return document(
        profile.warnings,
        name=profile.run.name,
        soc=facts.chip,
        kernel_type=facts.kernel_type,
        duration_us=facts.duration_us,
        block_dim=facts.block_dim,
        current_mhz=facts.current_mhz,
        rated_mhz=facts.rated_mhz,
        loads=records(board_tables.loads_table(board)),
        memory=records(board_tables.memory_table(board, block)),
        roofline={
            "verdict": verdict.bound.value if verdict else None,
            "derived": board.is_roofline_derived,
            "points": records(board_tables.roofline_table(board)),
        },
        limits=records(board_tables.limits_table(board)),
        stalls=records(board_tables.stalls_table(board)),
        tables=tables,
    )
