"""Reaching Open Image Denoise. This module must not import NumPy at its top: a helper process runs it."""

import functools
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from . import _native
from .errors import DenoiseError

Denoise = Callable[[_native.Film, int | None], _native.Picture]


@functools.cache
def denoiser() -> Denoise:
    """Raises if there is none, so that it can be asked before a render."""
    try:
        library = _native.Denoiser()
    except DenoiseError:
        # NumPy has loaded the system's C++ library, which may be too old for the denoiser. A new process has not.
        if not sys.executable or _ask_helper(b"", None).returncode:
            raise
        return _denoise_apart
    return lambda film, threads: library.apply(film.picture, threads)


def _ask_helper(film: bytes, threads: int | None) -> subprocess.CompletedProcess[bytes]:
    script = "import sys; sys.path.append(sys.argv[1]); from etendue.denoising import _help; _help(int(sys.argv[2]))"
    command = [sys.executable, "-I", "-S", "-c", script, str(Path(__file__).parents[1]), str(threads or 0)]
    return subprocess.run(command, input=film, capture_output=True, check=False)


def _help(threads: int) -> None:
    library = _native.Denoiser()
    if film := sys.stdin.buffer.read():
        picture = library.apply(_native.Film.from_bytes(film).picture, threads or None)
        sys.stdout.buffer.write(picture.encode("denoised.pfm"))


def _denoise_apart(film: _native.Film, threads: int | None) -> _native.Picture:
    import numpy as np

    done, raw = _ask_helper(film.to_bytes(), threads), np.asarray(film.picture.pixels)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise DenoiseError(f"the denoiser's process ended with status {done.returncode}: {reason}")
    bottom_up = np.frombuffer(done.stdout[-raw.nbytes :], np.uint8).reshape(len(raw), -1)
    return film.picture.denoised(bottom_up[::-1].flatten())
