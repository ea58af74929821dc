"""Telling how far a render has come."""

import contextlib
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from . import _native
from .image import Image


@dataclass
class Progress:
    """What a `callback` is given."""

    fraction: float
    """From 0 to 1."""
    spp: float
    """The mean number of samples in a pixel."""
    noise: float | None
    image: Image | None
    """The picture so far, if there is a new one."""
    cancelled: bool = False

    def cancel(self) -> None:
        """Has `render` stop, and return the picture so far."""
        self.cancelled = True


class Reporter:
    """Passes progress on to a callback, and shows it on one line of stderr that is wiped at the end."""

    _WIDTH = 24
    _QUIET_SECONDS = 0.5

    def __init__(self, title: str, is_shown: bool | None, callback: Callable[[Progress], object] | None) -> None:
        is_watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._title, self._callback = title, callback
        self._is_shown = bool(sys.stderr) and (is_watched if is_shown is None else is_shown)
        self._started = time.monotonic()
        self._next_line = self._started + (0 if is_shown else self._QUIET_SECONDS)
        self._line = ""
        self.cancelled = False

    @property
    def wants_images(self) -> bool:
        return self._callback is not None

    def __call__(self, fraction: float, spp: float, noise: float | None, film: _native.Film | None) -> bool:
        """Returns whether to stop."""
        if self._is_shown and (now := time.monotonic()) >= self._next_line:
            self._next_line = now + 0.2
            bar = ("#" * int(fraction * self._WIDTH)).ljust(self._WIDTH, "-")
            left = f", {(now - self._started) * (1 / fraction - 1):.0f} s left" if fraction > 0 else ""
            self._show(f"{self._title} [{bar}] {fraction:4.0%} {spp:.0f} spp{left}")
        if self._callback:
            progress = Progress(fraction, spp, noise, Image(film) if film else None)
            self._callback(progress)
            self.cancelled |= progress.cancelled
        return self.cancelled

    def _show(self, line: str, end: str = "") -> None:
        # A reader that has gone away is no reason to stop.
        with contextlib.suppress(OSError, ValueError):
            print("\r" + line.ljust(len(self._line)), end=end, file=sys.stderr, flush=True)
        self._line = line

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._line:
            self._show("", end="\r")
