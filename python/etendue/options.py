"""The keywords that stand for the command's flags."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from .errors import UsageError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .progress import Progress

PathLike = str | os.PathLike[str]


class Settings(TypedDict, total=False):
    """Those that change keys of the scene. None leaves one as it is."""

    size: Sequence[int] | None
    filter: str | None
    seed: int | None
    integrator: str | None
    max_bounces: int | None
    exposure: float | None
    tone_map: str | None
    alpha: bool | None
    crop: Sequence[int] | None
    set: Mapping[str, Any] | None


class Options(Settings, total=False):
    """All those of `render` but `frames` and `turntable`."""

    spp: int | None
    time: float | None
    noise: float | None
    aov: str | Iterable[str] | None
    denoise: bool
    device: Literal["auto", "cpu", "cuda"]
    threads: int | None
    checkpoint: PathLike | None
    checkpoint_every: float | None
    resume: bool
    restart: bool
    shard: Sequence[int] | str | None
    executor: "Executor | None"
    shards: int | None
    progress: bool | None
    callback: "Callable[[Progress], object] | None"
    update_every: float | None


_KEYS = {
    "filter": "film.filter",
    "seed": "sampler.seed",
    "integrator": "integrator.type",
    "max_bounces": "integrator.max_bounces",
    "exposure": "display.exposure",
    "tone_map": "display.tone_map",
    "alpha": "film.alpha",
    "crop": "film.crop",
}


def check_names(function: str, given: Iterable[str], known: Iterable[str]) -> None:
    for name in set(given).difference(known):
        import difflib

        hint = "".join(f"; did you mean {close!r}?" for close in difflib.get_close_matches(name, list(known), 1))
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}{hint}")


def overrides(settings: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Keys and their values, in the order in which they apply, so that a keyword wins over `set`."""
    changes = settings.get("set") or {}
    if not isinstance(changes, Mapping):
        raise UsageError("set: expected a dict, as in {'camera.fov': 30}")
    pairs = list(changes.items())
    if (size := settings.get("size")) is not None:
        if isinstance(size, str) or not hasattr(size, "__len__") or len(size) != 2:
            raise UsageError(f"size: expected a width and a height, as in (1920, 1080), not {size!r}")
        pairs += zip(("film.width", "film.height"), size, strict=True)
    pairs += [(key, settings[name]) for name, key in _KEYS.items() if settings.get(name) is not None]
    # The radius in a scene is that of the scene's filter.
    return [("film.filter_radius", None), *pairs] if any(key == "film.filter" for key, _ in pairs) else pairs


def whole(name: str, value: Any, least: int, most: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise UsageError(f"{name}: expected a whole number from {least} to {most}, not {value!r}")
    return int(value)


def thread_count(value: Any) -> int | None:
    return None if value is None else whole("threads", value, 1, 4096)


def positive(name: str, value: Any) -> float:
    if isinstance(value, bool) or not hasattr(value, "__float__") or not 0 < value <= 1e9:
        raise UsageError(f"{name}: expected a number above 0, and up to 1e9, not {value!r}")
    return float(value)
