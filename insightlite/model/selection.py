"""Which instructions a figure is about."""

from dataclasses import dataclass

_FAR_PS = 2**62


@dataclass(frozen=True)
class Selection:
    """The instructions of some lanes that overlap a time range. Times are clipped to the range."""

    lanes: frozenset[int] | None = None  # None is every lane
    from_ps: int = -_FAR_PS
    to_ps: int = _FAR_PS

    @property
    def has_range(self) -> bool:
        return self.from_ps > -_FAR_PS or self.to_ps < _FAR_PS

    def has_lane(self, lane: int) -> bool:
        return self.lanes is None or lane in self.lanes

    def meets(self, other: "Selection") -> bool:
        shares_a_lane = self.lanes is None or other.lanes is None or not self.lanes.isdisjoint(other.lanes)
        return shares_a_lane and self.from_ps < other.to_ps and other.from_ps < self.to_ps


EVERYTHING = Selection()
