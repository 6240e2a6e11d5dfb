"""What a chip's instructions mean. A reader supplies it; without one, a timeline gets no diagnosis."""

from collections.abc import Hashable
from enum import Enum, IntEnum, auto
from typing import NamedTuple, Protocol


class Op(IntEnum):
    OTHER = 0
    SET = 1
    WAIT = 2
    CROSS_SET = 3  # to another core
    CROSS_WAIT = 4
    BARRIER = 5  # of one pipe
    BARRIER_ALL = 6
    COPY = 7
    COMPUTE = 8
    SET_UP = 9  # a mask or a register: it takes no turn in its pipe's queue
    LOAD_STORE = 10  # by the scalar unit
    JUMP = 11


class Flag(NamedTuple):
    source: str  # pipes
    target: str
    number: str


class Lock(NamedTuple):
    """A buffer that pipes take in turn. Getting it waits for the release of the round before."""

    buffer: str
    round: int | None


class Reach(Enum):
    """The cores that a set is sent to."""

    ALL_OF_ITS_SIDE = auto()
    SIBLINGS_OF_ITS_SIDE = auto()
    SIBLINGS_OF_THE_OTHER_SIDE = auto()


class CrossFlag(NamedTuple):
    number: int
    reach: Reach | None  # a wait has none


class Buffer(NamedTuple):
    """A range of one of the core's own memories."""

    memory: str
    first: int
    end: int


class Copy(NamedTuple):
    size: float  # bytes
    is_external: bool  # one end is off the core
    is_aligned: bool | None  # the external address and each row, to what the memory serves best


class VectorUse(NamedTuple):
    lane_use: float | None  # None if the mask is not known
    repeats: float | None
    bank_ways: int  # the most blocks of one repeat in one bank group; 1 is no conflict


class InstructionSet(Protocol):
    def op(self, lane: str, name: str) -> Op: ...

    def queue(self, lane: str) -> str | None:
        """The pipe whose order the lane shares; None for a lane that only details another's instructions."""

    def flag(self, operands: str) -> Flag | None: ...

    def lock(self, operands: str) -> Lock | None: ...

    def hand_over(self, core: str, name: str, operands: str) -> Hashable | None:
        """What a set and a wait of two cores have in common, if they state it. The n-th pairs with the n-th."""

    def cross_flag(self, name: str, operands: str) -> CrossFlag | None:
        """For a chip that numbers the flags between cores, and states no pairs."""

    def buffers(self, name: str, operands: str, lane: str) -> list[Buffer] | None:
        """What a copy or a computation reads and writes. Of a computation, only where each operand begins."""

    def knows(self, lane: str, name: str) -> bool:
        """False for a name that may as well be a wait as work."""

    def takes_mask(self, name: str) -> bool:
        """Whether `vector_use` has figures for it, given operands that are understood."""

    def copy(self, name: str, operands: str, lane: str = "") -> Copy | None: ...

    def vector_use(self, name: str, operands: str, masks: list[str], modes: list[str]) -> VectorUse | None:
        """`masks` are the operands of the lane's last set-ups, oldest first; `modes` the scalar unit's, likewise."""

    def sets_mode(self, name: str) -> bool: ...

    def is_call(self, name: str) -> bool:
        """A jump into a function or back from one, which closes no loop."""

    def is_set_up_file(self, path: str) -> bool:
        """A toolchain header that prepares queues and buffers."""

    def is_debug_file(self, path: str) -> bool: ...

    def is_debug_call(self, code: str) -> bool: ...
