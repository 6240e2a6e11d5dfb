"""What is known of a core that has tables but no trace: counts, and no times."""

from typing import NamedTuple


class CountedInstruction(NamedTuple):
    pipe: str
    name: str
    executions: int
    cycles: int  # summed, so overlaps and stalls count many times


class UntracedCore(NamedTuple):
    name: str
    instructions: list[CountedInstruction]

    @property
    def executions(self) -> int:
        return sum(instruction.executions for instruction in self.instructions)

    def by_pipe(self) -> dict[str, list[CountedInstruction]]:
        pipes: dict[str, list[CountedInstruction]] = {}
        for instruction in sorted(self.instructions, key=lambda instruction: -instruction.cycles):
            pipes.setdefault(instruction.pipe, []).append(instruction)
        return pipes
