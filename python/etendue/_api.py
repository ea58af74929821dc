"""The public names."""

from ._native import VERSION as __version__
from .errors import (
    CheckpointError,
    DenoiseError,
    DeviceError,
    Error,
    FileError,
    MissingFileError,
    RenderWarning,
    SceneError,
    UsageError,
)
from .image import Image, merge
from .progress import Progress
from .queries import Bsdf, BsdfSamples, BsdfValues, Hits
from .rendering import Device, devices, render
from .scene import Scene, load
from .views import List, Table

__all__ = [
    "Bsdf",
    "BsdfSamples",
    "BsdfValues",
    "CheckpointError",
    "DenoiseError",
    "Device",
    "DeviceError",
    "Error",
    "FileError",
    "Hits",
    "Image",
    "List",
    "MissingFileError",
    "Progress",
    "RenderWarning",
    "Scene",
    "SceneError",
    "Table",
    "UsageError",
    "__version__",
    "devices",
    "load",
    "merge",
    "render",
]
