"""Translates a scene outside a render.

Blender evaluates a scene with its render settings only for a render engine. So a copy of the scene, which shares all
its objects, is rendered by an engine that only translates.
"""

from contextlib import ExitStack
from typing import Any

import bpy

from .errors import ExportError
from .native import Table
from .notes import Notes
from .translate.scene import translate


def evaluate(scene: Any, view_layer: Any, notes: Notes, animation: bool = False) -> Table:
    if scene.camera is None:
        raise ExportError("The scene has no camera")
    outcomes: list[Table | Exception] = []

    class Translator(bpy.types.RenderEngine):
        bl_idname = "ETENDUE_EXPORT"
        bl_label = "Etendue export"
        # This keeps the compositor and the sequencer from running.
        bl_use_postprocess = False

        def render(self, depsgraph: Any) -> None:
            # Blender would print an exception and carry on.
            try:
                outcomes.append(translate(self, depsgraph, notes, animation))
            except Exception as error:  # noqa: BLE001
                outcomes.append(error)

    with ExitStack() as stack:
        bpy.utils.register_class(Translator)
        stack.callback(bpy.utils.unregister_class, Translator)
        if not render_results():
            stack.callback(lambda: bpy.data.batch_remove(render_results()))
        # After a render, Blender applies the animation of the context's scene, and so drops changes that have no
        # keyframe yet. An empty scene takes that blow.
        copy, decoy = scene.copy(), bpy.data.scenes.new("Etendue")
        stack.callback(bpy.data.scenes.remove, copy)
        stack.callback(bpy.data.scenes.remove, decoy)
        # The render takes its moment from the context's scene.
        decoy.frame_float = scene.frame_float
        copy.render.engine = Translator.bl_idname
        copy.render.use_compositing = copy.render.use_sequencer = copy.render.use_multiview = False
        copy.render.use_freestyle = copy.render.use_persistent_data = False
        for layer in copy.view_layers:
            layer.use = layer.name == view_layer.name
        with bpy.context.temp_override(scene=decoy, view_layer=decoy.view_layers[0]):
            try:
                bpy.ops.render.render(scene=copy.name, layer=view_layer.name)
            except RuntimeError as error:
                raise ExportError(str(error).removeprefix("Error: ").strip()) from error
    if not outcomes:
        raise ExportError("Blender did not evaluate the scene. Is a render running?")
    if isinstance(outcomes[0], Exception):
        raise outcomes[0]
    return outcomes[0]


def render_results() -> list[Any]:
    return [image for image in bpy.data.images if image.type == "RENDER_RESULT"]
