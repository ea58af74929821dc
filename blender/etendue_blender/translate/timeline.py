"""The moments at which the scene is looked at, and the keyframes that follow from them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..native import Array, Table, transform

# How much of the shutter's time has passed at the frame itself.
SHUTTER_LEADS = {"START": 0.0, "CENTER": 0.5, "END": 1.0}
# It must close before the next frame's opens.
MAX_SHUTTER = 0.999
# What is shrunk to a point is not drawn.
HIDDEN = {"transform": {"scale": 0.0}, "interpolation": "step"}

# For each frame in which something is there, its matrix at each of the timeline's offsets.
Poses = dict[int, dict[float, Array]]


@dataclass
class Timeline:
    frames: range
    shutter: float
    lead: float

    @staticmethod
    def of(scene: Any, animation: bool) -> "Timeline":
        render, current = scene.render, scene.frame_current
        frames = range(scene.frame_start, scene.frame_end + 1) if animation else range(current, current + 1)
        shutter = min(render.motion_blur_shutter, MAX_SHUTTER) if render.use_motion_blur else 0.0
        return Timeline(frames, shutter, shutter * SHUTTER_LEADS[render.motion_blur_position])

    def offsets(self) -> list[float]:
        """From a frame, to where the shutter opens and closes. The frame itself is first."""
        return list(dict.fromkeys([0.0, -self.lead, self.shutter - self.lead]))

    def keyframes(self, values: dict[int, dict[float, Table]], between: Table | None = None) -> list[Table]:
        """`between` holds in the frames that have no value. The renderer's shutter opens at the frame."""
        keys: list[tuple[float, Table]] = []
        if between and min(values) > self.frames[0]:
            keys.append((self.frames[0], between))
        for frame, moments in values.items():
            keys += [(frame + (self.lead + offset), moments[offset]) for offset in sorted(moments)]
            if between and frame + 1 in self.frames and frame + 1 not in values:
                keys[-1] = (keys[-1][0], keys[-1][1] | {"interpolation": "step"})
                keys.append((frame + 1, between))
        # The middle of a rest says nothing.
        return [
            {"frame": time, **key}
            for index, (time, key) in enumerate(keys)
            if not (0 < index < len(keys) - 1 and keys[index - 1][1] == key == keys[index + 1][1])
        ]

    def rest(self, poses: Poses) -> Array | None:
        """The one matrix of what is always there and never moves."""
        first, *others = (matrix for moments in poses.values() for matrix in moments.values())
        return first if len(poses) == len(self.frames) and all(np.array_equal(first, each) for each in others) else None

    def placement(self, poses: Poses, can_hide: bool = True) -> Table:
        if (matrix := self.rest(poses)) is not None:
            return {"transform": transform(matrix)}
        values = {
            frame: {offset: {"transform": transform(matrix)} for offset, matrix in moments.items()}
            for frame, moments in poses.items()
        }
        return {"keyframes": self.keyframes(values, HIDDEN if can_hide else None)}
