"""A program listing as text: a line for each instruction, with its loops as brackets."""

from insightlite.analysis.timeline.listing import Listing, Loop
from insightlite.model.timeline import NO_ADDRESS
from insightlite.support.i18n import _
from insightlite.wording import numbers
from insightlite.wording.phrases import shortened

_DEEPEST, _WIDEST_NAME, _LONGEST_OPERANDS = 6, 24, 300


def listing_text(listing: Listing) -> str:
    brackets = [[" "] * _DEEPEST for _row in listing.instructions]
    remarks: dict[int, str] = {}
    around: list[Loop] = []
    depths = 0
    for loop in listing.loops:
        around = [outer for outer in around if outer.last >= loop.last]
        if (depth := len(around)) < _DEEPEST:
            for row in range(loop.first, loop.last + 1):
                brackets[row][depth] = "┌" if row == loop.first else "└" if row == loop.last else "│"
            remarks[loop.first] = remarks.get(loop.first, "") + f"/* {loop_text(loop)} */ "
            depths = max(depths, depth + 1)
        around.append(loop)
    name_width = min(_WIDEST_NAME, max((len(each.name) for each in listing.instructions), default=0))
    lines = []
    for row, each in enumerate(listing.instructions):
        address = numbers.MISSING if each.address == NO_ADDRESS else f"{each.address:#x}"
        text = f"{each.name:<{name_width}} {remarks.get(row, '')}{shortened(each.operands, _LONGEST_OPERANDS)}"
        lines.append(f"{address} {''.join(brackets[row][:depths])} {' '.join(text.splitlines())}".rstrip())
    return "\n".join(lines)


def loop_text(loop: Loop) -> str:
    text = _("loop: {turns:,} turns") if loop.entries == 1 else _("loop: {turns:,} turns in {entries:,} runs")
    return text.format(turns=loop.turns, entries=loop.entries)
