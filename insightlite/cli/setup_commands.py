"""The commands that open no profile."""

from argparse import Namespace

from insightlite import desktop as registration
from insightlite.cli import terminal
from insightlite.readers.samples import unpack_samples


def samples(arguments: Namespace) -> int:
    terminal.show([str(unpack_samples())])
    return 0


def desktop(arguments: Namespace) -> int:
    terminal.show(registration.install() if arguments.change == "install" else registration.uninstall())
    return 0
