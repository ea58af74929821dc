"""What can go wrong. The messages are the command's."""

import sys
import warnings


class Error(Exception):
    """The base of all of them."""


class SceneError(Error, ValueError):
    """A scene, or a file that it names, holds something wrong or something that cannot be drawn."""


class UsageError(Error, ValueError):
    """An argument makes no sense."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


class DeviceError(Error, RuntimeError):
    """The GPU is missing, too small or has failed, or the machine lacks memory or threads."""


class CheckpointError(Error):
    """A checkpoint or shard is damaged, of another render, or in the way."""


class DenoiseError(Error, RuntimeError):
    """Open Image Denoise is absent or has failed."""


class RenderWarning(UserWarning):
    """Something is drawn otherwise than it was asked for."""


def warn(message: str) -> None:
    """Blames the first caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in ("etendue", "contextlib"):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, RenderWarning, stacklevel=level)
