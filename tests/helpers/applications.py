"""Small applications and task graphs."""

import json

from tests.helpers.profiles import write

ORIGIN_US = 1_760_000_000_000_000
HEADER = (
    "Step Id,Device_id,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us),Block Dim,Input Shapes,"
    "Input Data Types,aiv_vec_ratio,aiv_mte2_ratio"
)


def launch(name, start, duration, shape="8,16", core="AI_VECTOR_CORE", step=1, stream=2, blocks=40, device=0):
    kind = name.split("__")[0] + "_" if name.startswith("hcom_") else name.rpartition("_")[2]
    ratios = "0.2,0.9" if core == "AI_VECTOR_CORE" else "0,0"
    cells = (step, device, stream, name, kind, core, f"{ORIGIN_US + start}.000\t", duration, blocks, f'"""{shape}"""')
    return ",".join(map(str, (*cells, "FLOAT", ratios)))


def collective(number, start, duration, step=1):
    return launch(f"hcom_allReduce__1_{number}_1", start, duration, "N/A", "COMMUNICATION", step, "N/A", 0)


def write_table(folder, *rows):
    return write(folder / "kernel_details.csv", "\n".join([HEADER, *rows]) + "\n")


def two_steps(folder):
    """Compute 600 µs, exposed communication 150 µs and idle 250 µs."""
    return write_table(
        folder,
        launch("aclnnMm_MatMul", 0, 10, "8,16"),
        launch("aclnnMm_MatMul", 10, 240, "64,512"),
        collective(0, 200, 150),
        launch("aclnnMm_MatMul", 500, 30, "8,16", step=2),
        launch("aclnnMm_MatMul", 530, 260, "64,512", step=2),
        collective(1, 790, 50, step=2),
        launch("aclnnCast_Cast", 940, 60, step=2),
    )


def write_tasks(folder, tasks, edges=()):
    """A task is its number, name, core, start and end in µs. Cores below 10 are cube cores."""
    names = list(dict.fromkeys(name for _task, name, *_rest in tasks))
    kernels = {task: names.index(name) for task, name, *_rest in tasks}
    records = {
        "metadata": {"clock_freq_hz": 10**6, "core_types": ["aic"] * 10 + ["aiv"] * 10},
        "aicore_tasks": [[core, task, 0, 1000 + start, 1000 + end] for task, _name, core, start, end in tasks],
    }
    graph = {
        "tasks": [{"task_id": str(task), "kernel_ids": [kernel] * 3} for task, kernel in kernels.items()],
        "edges": [{"pred": str(cause), "succ": str(effect)} for cause, effect in edges],
    }
    write(folder / "deps.json", json.dumps(graph))
    write(folder / "name_map.json", json.dumps({"callable_id_to_name": dict(enumerate(names))}))
    return write(folder / "l2_swimlane_records.json", json.dumps(records))


def chain(folder):
    """`mul` waits for data, the second `add` for its core, and each for the scheduler."""
    tasks = [(1, "load", 10, 0, 10), (2, "mul", 0, 12, 52), (3, "add", 10, 55, 75), (4, "add", 10, 76, 100)]
    return write_tasks(folder, tasks, [(1, 2), (2, 3), (2, 4)])
