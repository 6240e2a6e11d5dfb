import pytest

from insightlite.model.instruction_set import Copy, Flag, VectorUse
from insightlite.readers.formats.ascend.instruction_set import AscendInstructions

ASCEND = AscendInstructions()
ADD = "XD:X0=0,XN:X1=0x6000,XM:X3=0x12000,XT:X8=0x400080808010101,Dtype:F16,Id:1"


@pytest.mark.parametrize(
    ("name", "operands", "copy"),
    [
        ("MOV_OUT_TO_UB", "Src:OUT,Dst:UB,XD:X0=0x800,XN:X2=0x11550000,XM:X1=0x80010,id:3", Copy(256, True, False)),
        ("MOV_UB_TO_OUT", "Src:UB,Dst:OUT,XD:X0=0x1000,XN:X2=0x20,XM:X1=0x80020,id:3", Copy(512, True, True)),
        (
            "MOV_SRC_TO_DST_ALIGN",
            "Src:UB,Dst:OUT,XD:X4=0x600,XN:X1=0,XM:X2=0x4000010,XT:X1=0,Dtype:B16",
            Copy(1024, True, True),
        ),
        (
            "MOV_OUT_TO_L1_MULTI_ND2NZ",
            "Src:OUT,Dst:L1,XD:X3=0,XN:X7=0,XM:X5=0x8001000010,Dtype:B16",
            Copy(65536, True, True),
        ),
        ("LOAD_2D", "Src:L1,Dst:L0B,XD:X1=0,XN:X2=0,XM:X9=0x1400000,Dtype:B16", Copy(32768, False, None)),
        (
            "FIX_L0C_TO_DST",
            "Src:L0C32,Dst:OUT,XD:X4=0,XN:X0=0,XM:X7=0x8000800800,XT:X8=0x80400000080",
            Copy(32768, True, True),
        ),
        ("mov_out_to_ub", "xdValue:0,xnValue:0x200,xmValue:0x100010,", Copy(512, True, True)),
        (
            "MOV_SRC_TO_DST_ALIGNv2",
            '{"processed_bytes":64,"src_mem":"OUT","src_addr":512,"burst_len":64}',
            Copy(64, True, False),
        ),
        ("MOV_SRC_TO_DST_ALIGNv2", "id:2", None),
    ],
)
def test_copies(name, operands, copy):
    assert ASCEND.copy(name, operands) == copy


@pytest.mark.parametrize(
    ("masks", "modes", "use"),
    [
        (["XN:X1=0,Pos:1", "XN:X1=0xffff,Pos:0"], [], VectorUse(16 / 128, 4, 2)),
        (["XN:X1=0xff", "XN:X1=0xffffffffffffffff"], [], VectorUse(72 / 128, 4, 2)),
        (["XN:X1=0,Pos:1", "XN:X1=0x3000,Pos:0"], ["SPR:CTRL,XN:X0=0x100000000000000,"], VectorUse(1, 96, 2)),
        ([], [], VectorUse(None, 4, 2)),
    ],
    ids=["mask", "early mask", "count mode", "no mask"],
)
def test_vector_use(masks, modes, use):
    assert ASCEND.vector_use("VADD", ADD, masks, modes) == use


def test_flags_of_every_chip():
    assert ASCEND.flag("PIPE:MTE2,TRIGGERPIPE:VEC,FLAGID:0,#V:0,") == Flag("MTE2", "VECTOR", "0")
    assert ASCEND.flag("pipe_type:SCALAR,tigger_pipe:VECTOR,event_id:3") == Flag("SCALAR", "VECTOR", "3")
    assert ASCEND.flag("") is None
