"""Scenes: from files, or from dicts and arrays."""

import contextlib
import logging
import os
from collections.abc import Iterator, Mapping
from typing import Any, Self, Unpack

from numpy.typing import ArrayLike

from . import _native, options, queries
from .options import PathLike, Settings
from .views import Table


class Scene(Table):
    """A scene, with the keys of the native format: `Scene(camera={"fov": 30}, objects=[{"sphere": {}}])`.

    Keys are read and set as attributes or as items. Where the format names a file, an array will do. Arrays are copied
    and files are read at once; ranges and names are checked by the next render.

    It keeps what its last render built, and the next one rebuilds only what has been edited since.
    """

    __slots__ = ("_idle",)
    _idle: list[tuple[tuple[int, str, int | None], _native.Renderer]]

    def __init__(self, description: Mapping[str, Any] | None = None, /, **keys: Any) -> None:
        self._adopt(_native.Scene({**(description or {}), **keys}))

    def _adopt(self, scene: _native.Scene) -> Self:
        super().__init__(scene, ())
        object.__setattr__(self, "_idle", [])
        return self

    @classmethod
    def _of(cls, scene: _native.Scene) -> Self:
        return cls.__new__(cls)._adopt(scene)

    def _names(self) -> list[str]:
        return self._scene.sections()

    def copy(self) -> Self:
        """A scene that can be edited by itself. The two share their meshes, images and grids."""
        return self._of(self._scene.copy())

    def to_dict(self) -> dict[str, Any]:
        """All of it as dicts, lists and arrays."""
        return dict(super().copy())

    def set(self, key: str, value: object) -> None:
        """Sets a key such as `"objects.2.sphere.radius"`. None restores the default or removes the entry."""
        self._scene.set(_native.parse_key(key), value)

    def clear(self) -> None:
        self._adopt(_native.Scene({}))

    def validate(self) -> None:
        """Raises a `SceneError` for the first key that is out of range or names something missing."""
        self._scene.validate()

    def save(self, path: PathLike) -> None:
        """Writes it in the native format, with its meshes and images in a folder beside it."""
        self._scene.save(path)

    def release(self) -> None:
        """Frees what renders have built, on the CPU and on GPUs."""
        self._idle.clear()

    def intersect(
        self, origins: ArrayLike, directions: ArrayLike, *, max_distance: ArrayLike = float("inf"), time: ArrayLike = 0
    ) -> queries.Hits:
        """What rays meet first. The arguments are broadcast; `time` goes from 0 to 1 while the shutter is open."""
        _, device, threads = next((place for place, _ in self._idle), (0, "cpu", None))
        with self._renderer(self._scene, device, threads) as renderer:
            return queries.intersect(renderer, origins, directions, max_distance, time)

    def bsdf(self, material: str | Mapping[str, Any]) -> queries.Bsdf:
        """The BSDF of one of its materials as that is now, or of a table that may name them."""
        return queries.Bsdf(material, self)

    @contextlib.contextmanager
    def _renderer(self, version: _native.Scene, device: str, threads: int | None) -> Iterator[_native.Renderer]:
        """Lends the kept renderer, brought to `version`. A thread that finds it lent out builds its own."""
        # A forked process has none of its parent's threads.
        place = (os.getpid(), device, threads)
        try:
            kept_place, renderer = self._idle.pop()
        except IndexError:
            kept_place = None
        if kept_place != place:
            renderer = _native.Renderer(device, threads)
        try:
            renderer.update(version)
            yield renderer
        finally:
            if not renderer.is_spoilt():
                self._idle[:] = [(place, renderer)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self._scene.equals(other._scene)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._plain(),)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(self[name])} {name}" for name in ("objects", "instances", "materials", "lights"))
        return f"<etendue.Scene: {counts}>"


def load(
    path: PathLike,
    *,
    camera: str | int | None = None,
    environment: PathLike | None = None,
    animation: str | int | None = None,
    **settings: Unpack[Settings],
) -> Scene:
    """Reads a scene file of any format. The keywords are the command's flags, and apply before a model is framed."""
    options.check_names("load", settings, Settings.__annotations__)
    camera, animation = (None if choice is None else str(choice) for choice in (camera, animation))
    scene, notes = _native.Scene.load(path, camera, environment, animation, options.overrides(settings))
    for note in notes:
        logging.getLogger("etendue").info(note)
    return Scene._of(scene)
