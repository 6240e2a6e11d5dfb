import json

import pytest

from insightlite.model.profile import Clock, ClockSource
from tests.helpers.profiles import block, read, write_container

IN_CYCLES = "\n".join(f"SCALAR {start} {start + 1 + start % 7} ADD" for start in range(1003, 1300, 13))


@pytest.mark.parametrize("mhz", [1060, 1650, 1800, 1850])
def test_unrounded_times_give_the_clock(tmp_path, mhz):
    assert read(write_container(tmp_path, IN_CYCLES, us_per_unit=1 / mhz)).clock == Clock(mhz, ClockSource.RECOVERED)


def test_times_rounded_to_nanoseconds_leave_it_unknown(tmp_path):
    assert read(write_container(tmp_path, IN_CYCLES)).clock is None


@pytest.mark.parametrize(
    ("cycles", "clock"), [(1851, Clock(1850, ClockSource.RECOVERED)), (1400, Clock(1400, ClockSource.ESTIMATED))]
)
def test_the_instruction_table_gives_it_for_rounded_times(tmp_path, cycles, clock):
    file = write_container(tmp_path, "MTE2 0 1000 MOV")
    row = {"Address": "0x1000", "Cycles": [cycles], "Instructions Executed": [1]}
    table = json.dumps({"Cores": ["core0.veccore0"], "Instructions": [row]})
    file.write_bytes(file.read_bytes() + block(4, table.encode()))
    assert read(file).clock == clock
