"""Spreading shards or frames over the workers of a `concurrent.futures` executor.

Each task carries the whole scene and returns its film, so workers need Etendue and nothing else.
"""

import contextlib
import hashlib
import pickle
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from typing import Any

from . import _native
from .errors import UsageError
from .image import Image
from .job import Job
from .options import whole
from .progress import Reporter
from .scene import Scene

DEFAULT_SHARDS = 8
# The tasks that are submitted ahead of the one that is waited for. Finished ones wait in memory for their turn.
MOST_AHEAD = 256
# How long a worker keeps a built scene for its next task.
KEPT_SECONDS = 10.0

_kept: dict[bytes, tuple[Scene, threading.Timer]] = {}


def _work(pickled_scene: bytes, job: Job) -> bytes:
    """Runs on a worker."""
    digest = hashlib.blake2b(pickled_scene).digest()
    scene, timer = _kept.pop(digest, None) or (None, None)
    if timer:
        timer.cancel()
    _kept.clear()
    scene = pickle.loads(pickled_scene) if scene is None else scene
    film = job.run(scene, scene._scene, lambda *_: False)
    timer = threading.Timer(KEPT_SECONDS, _kept.clear)
    timer.daemon = True
    _kept[digest] = scene, timer
    timer.start()
    return film.to_bytes()


def adopt(executor: Any) -> Executor:
    """Takes a Dask client for its executor."""
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)
    if not hasattr(executor, "submit"):
        raise UsageError(f"executor: expected a concurrent.futures.Executor, not {type(executor).__name__}")
    return executor  # type: ignore[no-any-return]


def films(executor: Executor, scene: _native.Scene, jobs: Iterable[Job]) -> Generator[_native.Film | None, None, None]:
    """The jobs' films in their order, and None many times a second while it waits. Closing it cancels the rest."""
    pickled_scene, waiting = pickle.dumps(Scene._of(scene), pickle.HIGHEST_PROTOCOL), iter(jobs)
    futures: deque[Future[bytes]] = deque()
    try:
        while True:
            while len(futures) < MOST_AHEAD and (job := next(waiting, None)):
                futures.append(executor.submit(_work, pickled_scene, job))
            if not futures:
                return
            wait([futures[0]], timeout=0.05)
            for future in futures:
                if future.done():
                    future.result()
            yield _native.Film.from_bytes(futures.popleft().result()) if futures[0].done() else None
    finally:
        for future in futures:
            future.cancel()


def render_shards(
    executor: Executor, scene: _native.Scene, job: Job, shards: int | None, reporter: Reporter
) -> _native.Film:
    if {"time", "noise"} & job.goal.keys():
        raise UsageError("shards need a sample count, not a time or a noise level")
    spp = job.goal["spp"] or scene.get(("sampler", "spp"))
    count = min(spp, DEFAULT_SHARDS if shards is None else whole("shards", shards, 1, _native.MAX_SHARDS))
    merger, done, samples = _native.Merger(), 0, 0
    # They are joined in order, so that the picture does not depend on which worker is quicker.
    with contextlib.closing(films(executor, scene, (job.of_shard(index, count) for index in range(count)))) as arrivals:
        try:
            for film in arrivals:
                if film:
                    merger.add(film)
                    done, samples = done + 1, samples + film.spp
                preview = merger.film() if film and reporter.wants_images and done < count else None
                # With no shard in, there is no picture to return.
                if done < count and reporter(done / count, samples, None, preview) and done:
                    break
        except KeyboardInterrupt as interrupt:
            interrupt.image = Image(merger.film()) if done else None  # type: ignore[attr-defined]
            raise
    return merger.finish()


def render_frames(
    executor: Executor, scene: _native.Scene, jobs: list[Job], reporter: Reporter
) -> Iterator[_native.Film]:
    done = 0
    with contextlib.closing(films(executor, scene, jobs)) as arrivals:
        for film in arrivals:
            done += film is not None
            stops = reporter(done / len(jobs), film.spp if film else 0, None, film)
            if film:
                yield film
            if stops:
                return
