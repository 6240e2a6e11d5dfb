"""The warnings that make a run's duration useless for a comparison."""


class Shortfall(str):
    """A warning that the run did not finish, did next to nothing, or lost a part of its record.

    Such a run looks fast, so it gets no speed-up, passes no gate, and shows no finding as fixed.
    """
