"""A piece of work that each interface does in its own way."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Job:
    """bench/rust/src/job.rs reads this as JSON."""

    verb: Literal["render", "move", "convert", "merge", "compare", "fractal"]
    inputs: list[str] = field(default_factory=list)
    output: str = "out.pfm"
    keys: dict[str, object] = field(default_factory=dict)  # of the scene
    size: tuple[int, int] = (1, 1)  # of a fractal
    moves: int = 0  # of the camera, each with a render; only these are timed
