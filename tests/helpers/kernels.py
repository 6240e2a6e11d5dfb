"""Traces of simple kernels, as text for `write_container`. At 1000 MHz a cycle is a nanosecond."""

from hypothesis import strategies as st

from insightlite.analysis.profile_analysis import Analysis
from insightlite.analysis.whose_code.choices import CodeChoices
from tests.helpers.profiles import read, write_container

FULL_MASK = 2**64 - 1


def copy_in(size=32768, address=0x10000):
    return f"Src:OUT,Dst:UB,XD:X0=0,XN:X1={address:#x},XM:X2={size // 32 << 16 | 0x10:#x},id:1"


def vector_add(repeats=64, stride=1):
    return f"XD:X0=0,XN:X1=0x2000,XM:X2=0x4100,XT:X3={repeats << 56 | stride << 8 | 0x10001:#x},Dtype:F32,Id:1"


def flag(source, target, number=0):
    return f"PIPE:{source},TRIGGERPIPE:{target},FLAGID:{number},"


def tile_loop(
    tiles=10, load=1000, compute=400, buffers=2, start=0, copy=None, vector=None, mask=FULL_MASK, barrier=False
):
    """Line 1 sets up, 2 copies in, 3 computes, 4 is the barrier. Returns the text and the end."""
    lines = [f"SCALAR 0 {start + 1} LD_XD_XN k.cpp:1", f"SCALAR {start + 1} {start + 2} ADD k.cpp:1"]
    loaded = computed = start + 2
    lines += [
        f"VECTOR {loaded} {loaded} MOVEMASK k.cpp:1 | XN:X1={bits:#x},Pos:{half},Id:1"
        for half, bits in ((1, 0), (0, mask))
    ]
    freed = []
    for tile in range(tiles):
        begin = max(loaded, freed[tile - buffers]) if tile >= buffers else loaded
        if tile >= buffers:
            lines.append(f"MTE2 {loaded} {begin} WAIT_FLAG k.cpp:2 | {flag('VEC', 'MTE2', tile % buffers)}")
        if barrier and tile:
            begin = computed + 1
            lines.append(f"ALL {computed} {begin} BAR k.cpp:4 | PIPE:ALL")
        loaded = begin + load
        ready = max(loaded, computed)
        lines += [
            f"MTE2 {begin} {loaded} MOV_OUT_TO_UB k.cpp:2 | {copy or copy_in()}",
            f"MTE2 {loaded - 1} {loaded} SET_FLAG k.cpp:2 | {flag('MTE2', 'VEC', tile % buffers)}",
            f"VECTOR {computed} {ready} WAIT_FLAG k.cpp:3 | {flag('MTE2', 'VEC', tile % buffers)}",
            f"VECTOR {ready} {ready + compute} VADD k.cpp:3 | {vector or vector_add()}",
        ]
        freed.append(computed := ready + compute)
        if tile + buffers < tiles:
            lines.append(f"VECTOR {computed - 1} {computed} SET_FLAG k.cpp:3 | {flag('VEC', 'MTE2', tile % buffers)}")
    return "\n".join(lines) + "\n", computed


def scalar_run(start, count, name="ADD", stack="k.cpp:9", each=5):
    return "".join(f"SCALAR {start + i * each} {start + (i + 1) * each} {name} {stack}\n" for i in range(count))


def many_cores(late=None, step=0):
    """24 cube and 48 vector cores. The second vector core of `late` works twice as long; `step` makes all differ."""
    text = ""
    for core in range(24):
        text += (
            f"core{core}.cubecore0 \n MTE2 0 300 MOV_OUT_TO_L1 k.cpp:2 \n CUBE 300 {600 + core * step} MMAD k.cpp:3 \n"
        )
        for half in range(2):
            end = (2000 if (core, half) == (late, 1) else 1000) + (2 * core + half) * step
            text += f"core{core}.veccore{half} \n MTE2 0 500 MOV_OUT_TO_UB k.cpp:2 \n VECTOR 500 {end} VADD k.cpp:3 \n"
    return text


def nested_loops():
    """With no lines: three turns of four, each of which calls a function that lies behind the loops."""
    inner = ["VECTOR VADD@0x104", "SCALAR ADD@0x108", "FLOWCTRL CALL@0x10c", "SCALAR MUL@0x200", "FLOWCTRL RET@0x204"]
    inner += ["SCALAR CMP@0x110", "FLOWCTRL JUMPC@0x114"]
    steps = ["SCALAR MOV@0x100", *inner * 4, "FLOWCTRL JUMPC@0x118"] * 3 + ["SCALAR END@0x11c"]
    return "".join(f"{step.split()[0]} {10 * at} {10 * at + 10} {step.split()[1]}\n" for at, step in enumerate(steps))


def diagnosis_of(folder, text, sources=None):
    profile = read(write_container(folder, text, sources)).with_clock(1000)
    return Analysis(profile, CodeChoices()).diagnosis()


_NAMES = ("VADD", "WAIT_FLAG", "SET_FLAG", "BAR", "SET_CROSS_CORE", "WAIT_FLAG_DEV", "MOVEMASK")
_events = st.lists(
    st.tuples(
        st.integers(0, 1),
        st.sampled_from(("SCALAR", "FLOWCTRL", "VECTOR", "MTE2", "ALL")),
        st.integers(0, 60),
        st.sampled_from((0, 0, 1, 3, 10, 30)),
        st.sampled_from(_NAMES),
    ),
    min_size=1,
    max_size=30,
)


any_trace = _events.map(
    lambda events: "".join(
        f"core0.veccore{core} \n {pipe} {start} {start + length} {name} | {flag('MTE2', 'VEC')} \n"
        for core, pipe, start, length, name in events
    )
)
