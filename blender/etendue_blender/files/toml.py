"""TOML, for which Blender's Python has only a reader."""

import json
import re
from collections.abc import Iterator

import numpy as np

from ..native import NAMED, Table


def string(text: str) -> str:
    # JSON's escapes are TOML's too, but it leaves DEL as it is.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def comment(text: str) -> str:
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)


def key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else string(name)


def value(item: object) -> str:
    match item:
        case float():
            # The shortest digits that give the single-precision number which Blender has.
            return str(np.float32(item))
        case str():
            return string(item)
        case list() | tuple():
            return f"[{', '.join(map(value, item))}]"
        case dict():
            return f"{{ {', '.join(f'{key(name)} = {value(each)}' for name, each in item.items())} }}"
    return json.dumps(item)


def section(header: str, table: Table) -> Iterator[str]:
    yield f"\n{header}"
    for name, item in table.items():
        if name == "keyframes":
            # Frames need all their digits.
            frames = map(dict, item)
            rows = (f"    {{ frame = {each.pop('frame')!r}, {value(each)[2:]}," for each in frames)
            yield from ("keyframes = [", *rows, "]")
        else:
            yield f"{key(name)} = {value(item)}"


def lines(scene: Table) -> Iterator[str]:
    yield from (f"{name} = {value(item)}" for name, item in scene.items() if not isinstance(item, dict | list))
    for name, item in scene.items():
        if name in NAMED:
            for inner, each in item.items():
                yield from sections(f"{name}.{key(inner)}", each)
        elif isinstance(item, dict | list):
            yield from sections(name, item)


def sections(name: str, item: Table | list[Table]) -> Iterator[str]:
    if isinstance(item, dict):
        yield from section(f"[{name}]", item)
    else:
        for table in item:
            yield from section(f"[[{name}]]", table)
