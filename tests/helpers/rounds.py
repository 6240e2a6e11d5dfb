"""Rounds of tuning, as the collector leaves them."""

from tests.helpers.boards import VECTOR, counter_blocks, write_board, write_csv, write_csvs
from tests.helpers.profiles import write, write_container


def source(name="add", edit=""):
    return f"__global__ void {name}() {{\n  CopyIn();\n  Add({edit});\n  CopyOut();\n}}\n"


def write_round(folder, number, vector_ns, name="add", core="core0.veccore0"):
    """It takes `vector_ns` and 200 ns of copies. Line 3 is edited in each round. Returns the collector's folder."""
    collected, file = folder / f"OPPROF_202601011200{number:02}_ROUND", f"/src/{name}.cpp"
    text = f"""
        {core}
        MTE2    0                  100                MOV_IN   {file}:2
        VECTOR  100                {100 + vector_ns}  VADD     {file}:3
        MTE3    {100 + vector_ns}  {200 + vector_ns}  MOV_OUT  {file}:4
    """
    write_container(collected / "simulator", text, {file: source(name, f"x, y, {number}")})
    return collected


def application(folder, *launches, gap_us=50):
    rows, start = ["Name,Type,Start Time(us),Duration(us),Input Shapes,Input Data Types"], 0
    for name, shape, duration_us, *data_types in launches:
        rows.append(f'{name},T,{start},{duration_us},"""{shape}""",{"".join(data_types)}')
        start += duration_us + gap_us
    return write(folder / "kernel_details.csv", "\n".join(rows) + "\n")


def flushed(duration_us, times=5):
    return [("flush", "9", 3000), ("softmax", "64,512", duration_us)] * times


def profiled(folder, number, **kernels):
    for name, durations_us in kernels.items():
        for launch, duration_us in enumerate(durations_us):
            place = folder / f"OPPROF_2026010100000{number}_A" / name / str(launch)
            write_board(place, counter_blocks(name=name, duration_us=duration_us))
    return folder


def model(folder, softmax_us):
    """With more kernels than get a series each."""
    return application(folder, *flushed(softmax_us), *((f"op{number}", "1", 500) for number in range(10)))


def profiled_shapes(folder, number, small_us, large_us):
    """One kernel, launched three times with each of two shapes in turn."""
    for launch, (duration_us, kilobytes) in enumerate([(small_us, 4000), (large_us, 64_000)] * 3):
        place = folder / f"OPPROF_2026010100000{number}_A" / "add" / str(launch)
        write_csvs(place, VECTOR, "add", duration_us)
        rows = ([block, "vector0", kilobytes + launch] for block in (0, 1))
        write_csv(place / "Memory.csv", ["block_id", "sub_block_id", "write_main_memory_datas(KB)"], *rows)
    return folder
