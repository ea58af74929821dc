"""A suite: a folder of scenes with a suite.toml that says what each must look like.

crates/etendue/tests/cases/suite.toml describes the keys.
"""

import argparse
import fnmatch
import shlex
import tomllib
from dataclasses import dataclass, field
from pathlib import Path


class Failure(Exception):
    """The binary did not do what an entry expects."""


@dataclass
class Entry:
    name: str
    folder: Path
    file: str
    about: str = ""
    needs: str = ""
    runs: list[str] = field(default_factory=lambda: ["path"])
    spp: int = 256
    race: bool = False
    reference: str = ""
    bias: float = 0.01
    tail: float = 0.02
    spectral: bool = False
    mean: float | list[float] | None = None
    region: list[float] = field(default_factory=lambda: [0, 0, 1, 1])
    tolerance: float = 0.01
    same_as: str = ""
    error: str = ""

    @property
    def scene(self) -> Path:
        return self.folder / self.file


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """The arguments that all the scripts take."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("etendue", type=lambda text: Path(text).resolve(), help="the path of the binary")
    parser.add_argument("suite", type=lambda text: Path(text).resolve(), help="a folder with a suite.toml")
    parser.add_argument("names", nargs="*", default=["*"], help="only the entries that match these shell patterns")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags for etendue: --flags='--threads 1'")
    return parser


def read_entries(folder: Path, patterns: list[str]) -> list[Entry]:
    """The entries whose names match. Keys that mean nothing to these scripts are ignored."""
    tables = tomllib.loads((folder / "suite.toml").read_text(encoding="utf-8-sig"))
    return [
        Entry(name, folder, **{key: value for key, value in table.items() if key in Entry.__dataclass_fields__})
        for name, table in tables.items()
        if any(fnmatch.fnmatch(name, pattern) for pattern in patterns)
    ]


def read_races(folder: Path, patterns: list[str]) -> list[Entry]:
    """The matching entries that Mitsuba can render too."""
    entries = [entry for entry in read_entries(folder, patterns) if entry.race]
    if not entries:
        raise SystemExit("no matching entry has race = true")
    return entries
