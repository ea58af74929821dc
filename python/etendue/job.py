"""One picture's worth of work, checked, and in a form that can be sent to another process."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from . import _native
from .errors import UsageError
from .image import Image
from .options import Options, positive, thread_count, whole
from .scene import Scene

Attend = Callable[[float, float, float | None, _native.Film | None], bool]

_CONFLICTS = [
    ("spp", "time"),
    ("executor", "checkpoint"),
    ("executor", "shard"),
    ("frames", "checkpoint"),
    ("frames", "shard"),
    ("frames", "shards"),
    ("resume", "restart"),
    ("shard", "denoise"),
]
_NEEDS = {"resume": "checkpoint", "restart": "checkpoint", "checkpoint_every": "checkpoint", "shards": "executor"}


@dataclass(frozen=True)
class Job:
    device: str
    threads: int | None
    goal: dict[str, Any]
    """The arguments of the native `Goal`."""
    frame: float | None = None

    @classmethod
    def of(cls, options: Options, has_frames: bool) -> Self:
        given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
        names = {name for name, value in given.items() if value is not False} | ({"frames"} if has_frames else set())
        for one, other in filter(names.issuperset, _CONFLICTS):
            raise UsageError(f"`{one}` cannot be used with `{other}`")
        for name in names & _NEEDS.keys():
            if _NEEDS[name] not in names:
                raise UsageError(f"`{name}` needs `{_NEEDS[name]}`")
        if not callable(given.get("callback", print)):
            raise UsageError("callback: expected a function")

        spans = ("time", "noise", "checkpoint_every", "update_every")
        goal: dict[str, Any] = {name: positive(name, given[name]) for name in spans if name in given}
        goal |= {name: name in names and bool(given[name]) for name in ("resume", "restart")}
        layers, shard = given.get("aov", ()), given.get("shard", "0/1")
        layers = layers.split(",") if isinstance(layers, str) else list(layers)
        goal |= {
            "spp": whole("spp", given["spp"], 1, 2**32 - 2) if "spp" in given else None,
            "layers": layers + (_native.Denoiser.guides() if given.get("denoise") else []),
            "shard": "/".join(map(str, shard)) if isinstance(shard, tuple | list) else str(shard),
            "checkpoint": given.get("checkpoint"),
        }
        job = cls(given.get("device", "auto"), thread_count(given.get("threads")), goal)
        # These refuse the rest, and before anything is loaded or sent away.
        _native.Goal(**goal)
        _native.Renderer(job.device, job.threads)
        return job

    def of_shard(self, index: int, count: int) -> Self:
        return replace(self, goal=self.goal | {"shard": f"{index}/{count}"})

    def run(self, owner: Scene, version: _native.Scene, attend: Attend, previews: bool = False) -> _native.Film:
        """Renders a version of a scene with the renderer that its owner keeps."""
        if self.frame is not None:
            version = version.copy()
            version.set(("animation", "frame"), self.frame)
        with owner._renderer(version, self.device, self.threads) as renderer:
            film, raised = renderer.render(_native.Goal(**self.goal, previews=previews), attend)
        if isinstance(raised, KeyboardInterrupt):
            raised.image = Image(film)  # type: ignore[attr-defined]
        if raised:
            try:
                raise raised
            finally:
                # The traceback holds this frame, and a cycle would keep the scene's memory.
                del raised
        return film
