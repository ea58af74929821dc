"""Saves a scene so that, whenever it stops, either the old one or the new one is whole.

Meshes and pictures are named by their content, so new ones never overwrite what the old scene needs. The TOML file is
then replaced in one step, and only after that are the old scene's other files removed.
"""

import os
import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha1
from pathlib import Path
from typing import Any

from ..native import NAMED, Table
from . import formats, toml

OWN_FILE = re.compile(r"[a-z0-9_]+-[0-9a-f]{16}\.(?:ply|png|pfm)")


def replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Assets:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # By the address of each mesh and picture, which the scene keeps alive.
        self.names: dict[int, str] = {}
        self.created: list[Path] = []

    def stored(self, item: object, label: str) -> object:
        """A copy of part of a scene, with the names of files in place of arrays."""
        if isinstance(item, list) and item and isinstance(item[0], dict):
            return [self.stored(each, label) for each in item]
        if not isinstance(item, dict):
            return item
        return {key: self.entry(key, each, item.get("name", label)) for key, each in item.items()}

    def entry(self, key: str, item: Any, label: str) -> object:
        if key not in ("mesh", "image"):
            return self.stored(item, label)
        if id(item) not in self.names:
            content, extension = (formats.ply(item), "ply") if key == "mesh" else formats.picture(item)
            stem = "_".join(re.findall(r"[a-z0-9]+", label.lower()))[:40] or key
            name = f"{stem}-{sha1(content, usedforsecurity=False).hexdigest()[:16]}.{extension}"
            self.folder.mkdir(exist_ok=True)
            if not (self.folder / name).exists():
                self.created.append(self.folder / name)
            replace(self.folder / name, content)
            self.names[id(item)] = name
        return f"{self.folder.name}/{self.names[id(item)]}"

    def scene(self, scene: Table) -> Table:
        return {
            key: {name: self.stored(each, name) for name, each in item.items()}
            if key in NAMED
            else self.stored(item, key)
            for key, item in scene.items()
        }

    def remove(self, paths: Iterable[Path]) -> None:
        for path in paths:
            with suppress(OSError):
                path.unlink()
        with suppress(OSError):
            self.folder.rmdir()


def save(scene: Table, path: Path, comments: Iterable[str] = ()) -> None:
    assets = Assets(path.with_name(f"{path.stem}_files"))
    old = set(OWN_FILE.findall(path.read_text("utf-8", "replace"))) if path.is_file() else set()
    try:
        lines = [*map(toml.comment, comments), *toml.lines(assets.scene(scene)), ""]
        replace(path, "\n".join(lines).encode(errors="replace"))
    except BaseException:
        assets.remove(assets.created)
        raise
    assets.remove(assets.folder / name for name in old - set(assets.names.values()))
