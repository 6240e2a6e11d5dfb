"""Rounds of tuning, as the collector leaves them."""

from tests.helpers.profiles import write_container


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
