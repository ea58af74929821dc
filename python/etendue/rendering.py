"""`render`, and the devices that it can use."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, Literal, NamedTuple, Unpack, overload

from . import _native
from .denoising import denoiser
from .errors import SceneError, UsageError
from .image import Image
from .job import Job
from .options import Options, PathLike, Settings, check_names, overrides, whole
from .progress import Reporter
from .scene import Scene, load

Source = Scene | Mapping[str, Any] | PathLike

MOST_FRAMES = 100_000
FRAMES_A_TURN = 120


class Device(NamedTuple):
    kind: Literal["cpu", "cuda"]
    description: str
    """What it is, or why it cannot be used."""
    usable: bool


def devices() -> list[Device]:
    """The CPU and each GPU; or, if there is no GPU, the reason."""
    return [Device(*device) for device in _native.devices()]


@overload
def render(scene: Source, *, frames: None = None, turntable: None = None, **options: Unpack[Options]) -> Image: ...
@overload
def render(
    scene: Source, *, frames: Iterable[float], turntable: int | None = None, **options: Unpack[Options]
) -> Iterator[Image]: ...
@overload
def render(scene: Source, *, frames: None = None, turntable: int, **options: Unpack[Options]) -> Iterator[Image]: ...
def render(
    scene: Source, *, frames: Iterable[float] | None = None, turntable: int | None = None, **options: Unpack[Options]
) -> Image | Iterator[Image]:
    """Renders a `Scene`, a dict with a scene's keys, or a file. The keywords leave the scene as it is.

    spp, time, noise: when to stop; by default at the scene's sample count.
    size, filter, seed, integrator, max_bounces, exposure, tone_map, alpha, crop: as the command's flags.
    set: a dict of other keys to change, as in `{"camera.fov": 30}`.
    aov, denoise: the names of layers to make, and whether to denoise.
    device, threads: "auto", "cpu" or "cuda", and how many threads.
    checkpoint, checkpoint_every, resume, restart, shard: a file for the samples, and a share `(index, count)` of them.
    frames, turntable: the frames of an animation, and in how many the camera circles. Either gives an iterator.
    executor, shards: a `concurrent.futures` executor for the frames, or else for so many shards.
    progress: whether to show a bar; by default in a terminal or a notebook.
    callback, update_every: a function that is given a `Progress` many times a second, on this thread, and the seconds
        between the pictures in those.

    A KeyboardInterrupt has the picture so far as its `image`.
    """
    check_names("render", options, Options.__annotations__)
    is_sequence = frames is not None or bool(turntable)
    job = Job.of(options, is_sequence)
    denoise = denoiser() if options.get("denoise") else None
    numbers = _frames(frames, turntable) if is_sequence else []
    owner, version = _prepare(scene, options)

    def finish(film: _native.Film) -> Image:
        return Image(film, denoise(film, job.threads) if denoise else None)

    if not is_sequence:
        return finish(_still(owner, version, job, options))
    if turntable and numbers:
        first, period = (numbers[0], len(numbers)) if turntable is True else (0, turntable)
        version.set(("animation", "frame"), numbers[0])
        version.turntable(first, period)
    return map(finish, _sequence(owner, version, [replace(job, frame=frame) for frame in numbers], options))


def _frames(frames: Iterable[float] | None, turntable: int | None) -> list[float]:
    period = whole("turntable", turntable, 1, MOST_FRAMES) if turntable and turntable is not True else FRAMES_A_TURN
    if isinstance(frames, str) or not isinstance(frames, Iterable | None):
        raise UsageError(f"frames: expected numbers, as in range(1, 49), not {frames!r}")
    numbers = [float(frame) for frame in islice(range(period) if frames is None else frames, MOST_FRAMES + 1)]
    if len(numbers) > MOST_FRAMES:
        raise UsageError(f"frames: the limit is {MOST_FRAMES} at a time")
    return numbers


def _prepare(source: Source, options: Options) -> tuple[Scene, _native.Scene]:
    """The scene that keeps the renderer, and a copy of it under the keywords."""
    if isinstance(source, str | os.PathLike):
        settings: Any = {name: value for name, value in options.items() if name in Settings.__annotations__}
        scene = load(source, **settings)
        return scene, scene._scene
    if not isinstance(source, Mapping):
        raise TypeError(f"render() takes a Scene, a dict or a path, not {type(source).__name__}")
    scene = source if isinstance(source, Scene) else Scene(source)
    version = scene._scene.copy()
    try:
        for key, value in overrides(options):
            version.set(_native.parse_key(key), value)
    except SceneError as error:
        raise UsageError(str(error)) from None
    return scene, version


def _still(owner: Scene, version: _native.Scene, job: Job, options: Options) -> _native.Film:
    with Reporter("Rendering", options.get("progress"), options.get("callback")) as reporter:
        if options.get("executor") is None:
            return job.run(owner, version, reporter, reporter.wants_images)
        from . import executors

        version.validate()
        return executors.render_shards(
            executors.adopt(options["executor"]), version, job, options.get("shards"), reporter
        )


def _sequence(owner: Scene, version: _native.Scene, jobs: list[Job], options: Options) -> Iterator[_native.Film]:
    if options.get("executor") is not None:
        from . import executors

        version.validate()
        with Reporter("Frames", options.get("progress"), options.get("callback")) as reporter:
            yield from executors.render_frames(executors.adopt(options["executor"]), version, jobs, reporter)
        return
    for job in jobs:
        with Reporter(f"Frame {job.frame:g}", options.get("progress"), options.get("callback")) as reporter:
            film = job.run(owner, version, reporter, reporter.wants_images)
        yield film
        if reporter.cancelled:
            return
