"""Explains the pause in which numba compiles the kernels. Importing this module loads numba."""

from typing import Any

import click
from numba.core import event

from semplex.cli.display.output import note

ANNOUNCEMENT = "Compiling kernels for this machine. Each is compiled once; this can take about 15 seconds."


class Announcer(event.Listener):  # type: ignore[misc]
    """Numba reports a compilation only when its cache on disk lacks the kernel."""

    has_announced = False

    def on_start(self, _: Any) -> None:
        if not self.has_announced:
            self.has_announced = True
            note(ANNOUNCEMENT)

    def on_end(self, _: Any) -> None:
        """Numba requires this method."""


def announce_compilation() -> None:
    """From now until the running command ends, say so once if a kernel has to be compiled."""
    click.get_current_context().with_resource(event.install_listener("numba:compile", Announcer()))
