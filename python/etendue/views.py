"""Views of the tables and lists in a scene, through which it is edited."""

import operator
from collections.abc import Iterator, Mapping, MutableMapping, MutableSequence
from typing import Any

from . import _native, arrays
from .errors import SceneError

Key = tuple[str, ...]

# What the format leaves out when it is empty.
_LISTS = {"objects", "instances", "joints", "lights", "cameras", "keyframes", "transform"}
_NAMED = {"materials", "media", "groups"}
_MISSING: Any = object()


def _is_numbers(value: object) -> bool:
    """Whether it is a point, a colour, a matrix or the like."""
    is_number = lambda item: isinstance(item, int | float) or _is_numbers(item)  # noqa: E731
    return isinstance(value, list) and bool(value) and all(map(is_number, value))


def _detached(value: Any) -> Any:
    if isinstance(value, _native.Asset):
        return arrays.contents(value)
    if isinstance(value, dict):
        return {name: _detached(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return (tuple if _is_numbers(value) else list)(map(_detached, value))
    return value


class _View:
    __slots__ = ("_key", "_scene")
    _key: Key
    _scene: _native.Scene

    def __init__(self, scene: _native.Scene, key: Key) -> None:
        object.__setattr__(self, "_scene", scene)
        object.__setattr__(self, "_key", key)

    def _plain(self) -> Any:
        return self._scene.get(self._key)

    def _child(self, name: str) -> Any:
        key = (*self._key, name)
        if self._scene.outline(key) is not None:
            return (Table if key[-1] in _NAMED and len(key) == 1 else List)(self._scene, key)
        value = self._scene.get(key)
        if isinstance(value, _native.Asset) and value.kind == "mesh":
            return _Mesh(self._scene, key)
        if isinstance(value, dict):
            return Table(self._scene, key)
        if isinstance(value, list) and not _is_numbers(value):
            return List(self._scene, key)
        return _detached(value)

    def _take(self, name: str) -> Any:
        value = _detached(self._scene.get((*self._key, name)))
        self._scene.set((*self._key, name), None)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return _detached, (self._plain(),)


class Table(_View, MutableMapping[str, Any]):
    """A table of a scene. Its keys are attributes too, and one that is not set is None.

    It shows whatever is at its place in the scene, also after that has been replaced; `copy` keeps what is there now.
    """

    __slots__ = ()

    def copy(self) -> Any:
        """Its content as dicts, lists and arrays, which later edits leave alone."""
        return _detached(self._plain() or {})

    def _names(self) -> list[str]:
        names = self._scene.outline(self._key)
        return names if isinstance(names, list) else list(self._plain() or ())

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __contains__(self, name: object) -> bool:
        return name in self._names()

    def __getitem__(self, name: str) -> Any:
        value = self._child(name) if isinstance(name, str) else None
        if value is None:
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: object) -> None:
        self._scene.set((*self._key, name), value)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self[name] = None

    def pop(self, name: str, default: Any = _MISSING) -> Any:
        """Removes a key, or restores its default, and returns a copy of what was there."""
        if name not in self and default is _MISSING:
            raise KeyError(name)
        return self._take(name) if name in self else default

    def popitem(self) -> tuple[str, Any]:
        for name in self:
            return name, self.pop(name)
        raise KeyError("the table is empty")

    def setdefault(self, name: str, default: Any = None) -> Any:
        if name not in self:
            self[name] = default
        return self.get(name)

    def clear(self) -> None:
        self._scene.set(self._key, {})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if (value := self.get(name)) is not None:
            return value
        try:
            self._check(name)
        except SceneError as error:
            raise AttributeError(str(error)) from None
        return List(self._scene, (*self._key, name)) if name in _LISTS else None

    def _check(self, name: str) -> None:
        self._scene.check_key((*self._key, name))

    def __setattr__(self, name: str, value: object) -> None:
        self[name] = value

    def __delattr__(self, name: str) -> None:
        self[name] = None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self)]

    def __repr__(self) -> str:
        return repr(self.copy())


class _Mesh(Table):
    """A mesh is replaced as a whole, so that renders under way keep the old one."""

    __slots__ = ()

    def _names(self) -> list[str]:
        return list(self.copy())

    def _child(self, name: str) -> Any:
        return self.copy().get(name)

    def _check(self, name: str) -> None:
        arrays.mesh({"positions": (), "triangles": (), name: ()})

    def _take(self, name: str) -> Any:
        value, self[name] = self[name], None
        return value

    def __setitem__(self, name: str, value: object) -> None:
        self._scene.set(self._key, {**self.copy(), name: value})


class List(_View, MutableSequence[Any]):
    """A list of a scene. Like a `Table`, it and its entries stand for places."""

    __slots__ = ()

    def copy(self) -> list[Any]:
        """Its content as dicts, lists and arrays, which later edits leave alone."""
        return [_detached(entry) for entry in self._plain()]

    def _plain(self) -> list[Any]:
        return self._scene.get(self._key) or []

    def __len__(self) -> int:
        length = self._scene.outline(self._key)
        return length if isinstance(length, int) else len(self._plain())

    def _place(self, index: int) -> str:
        return str(range(len(self))[index])

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        return self._child(self._place(index))

    def _rewrite(self, method: str, *arguments: object) -> None:
        entries = self._plain()
        getattr(entries, method)(*arguments)
        self._scene.set(self._key, entries)

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            self._rewrite("__setitem__", index, value)
        else:
            self._scene.set((*self._key, self._place(index)), value)

    def __delitem__(self, index: int | slice) -> None:
        if isinstance(index, slice):
            self._rewrite("__delitem__", index)
        else:
            self[index] = None

    def insert(self, index: int, value: object) -> None:
        if operator.index(index) < (length := len(self)) or value is None:
            self._rewrite("insert", index, value)
        else:
            self._scene.set((*self._key, str(length)), value)

    def extend(self, values: Any) -> None:
        if isinstance(values, Mapping):
            raise TypeError("`extend` takes a list of entries; `append` takes one")
        self._rewrite("extend", values)

    def pop(self, index: int = -1) -> Any:
        """Removes an entry, and returns a copy of it."""
        return self._take(self._place(index))

    def reverse(self) -> None:
        self._rewrite("reverse")

    def clear(self) -> None:
        self._scene.set(self._key, [])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | List) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(self.copy())
