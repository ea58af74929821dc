"""Etendue as a render engine."""

import warnings
from typing import Any, ClassVar

import bpy
import numpy as np

from .errors import Cancelled, ExportError
from .native import Array, Table
from .notes import Notes
from .translate.scene import translate


def rgba(image: Any) -> Array:
    """As Blender stores a pass: flat, from the bottom row, and multiplied by alpha."""
    alpha = np.ones(image.pixels.shape[:2], np.float32) if image.alpha is None else image.alpha
    return np.dstack([image.pixels, alpha])[::-1].ravel()


class Engine(bpy.types.RenderEngine):
    bl_idname = "ETENDUE"
    bl_label = "Etendue"
    bl_use_postprocess = True
    bl_use_eevee_viewport = True
    bl_use_shading_nodes_custom = False

    latest_notes: ClassVar[list[str]] = []

    def render(self, depsgraph: Any) -> None:
        # The exporter works without the package.
        try:
            import etendue
        except ImportError as error:
            self.report({"ERROR"}, f"Etendue's renderer cannot be loaded. Is this the zip for your system? ({error})")
            return
        notes = Notes()
        try:
            self.update_stats("", "Translating and baking")
            scene = translate(self, depsgraph, notes)
            self.update_stats("", "Building")
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", etendue.RenderWarning)
                self.converge(etendue, scene, depsgraph.scene)
            for warning in caught:
                notes.add(str(warning.message))
        except Cancelled:
            pass
        except (ExportError, OSError, etendue.Error) as error:
            self.report({"ERROR"}, str(error))
        Engine.latest_notes = list(notes.lines)
        for line in notes.lines:
            self.report({"WARNING"}, line)

    def converge(self, etendue: Any, native: Table, scene: Any) -> None:
        """Renders, and shows the picture whenever there is a new one."""
        result = self.begin_result(0, 0, self.resolution_x, self.resolution_y)
        combined = result.layers[0].passes["Combined"]

        def watch(progress: Any) -> None:
            if progress.image:
                combined.rect.foreach_set(rgba(progress.image))
                self.update_result(result)
            self.update_progress(progress.fraction)
            self.update_stats("", f"Sample {progress.spp:.0f}/{scene.etendue.samples}")
            if self.test_break():
                progress.cancel()

        threads = scene.render.threads if scene.render.threads_mode == "FIXED" else None
        try:
            image = etendue.render(native, device=scene.etendue.device, threads=threads, callback=watch, progress=False)
            combined.rect.foreach_set(rgba(image))
        finally:
            self.end_result(result)
