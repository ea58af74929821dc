"""Translates a scene outside a render.

Blender evaluates a scene with its render settings only for a render engine. So the scene is rendered by an engine that
only translates.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from .errors import ExportError
from .native import Table
from .notes import Notes
from .translate.scene import translate

SPARE_SLOT = "Etendue export"
PLAIN_RENDER = {"use_persistent_data": False, "use_multiview": False, "use_single_layer": False}


def evaluate(scene: Any, view_layer: Any, notes: Notes, animation: bool = False) -> Table:
    if scene.camera is None:
        raise ExportError("The scene has no camera")
    outcomes: list[Table | Exception] = []

    class Translator(bpy.types.RenderEngine):
        bl_idname = "ETENDUE_EXPORT"
        bl_label = "Etendue export"
        # These keep the compositor, the sequencer and Freestyle from running.
        bl_use_postprocess = False
        bl_use_custom_freestyle = True

        def render(self, depsgraph: Any) -> None:
            # Blender would print an exception and carry on.
            try:
                outcomes.append(translate(self, depsgraph, notes, animation))
            except Exception as error:  # noqa: BLE001
                outcomes.append(error)

    with ExitStack() as stack:
        bpy.utils.register_class(Translator)
        stack.callback(bpy.utils.unregister_class, Translator)
        rendered = stack.enter_context(expendable(scene))
        stack.enter_context(changed(rendered.render, engine=Translator.bl_idname, **PLAIN_RENDER))
        for layer in rendered.view_layers:
            stack.enter_context(changed(layer, use=layer.name == view_layer.name))
        # After a render, Blender applies the animation of the context's scene, and so drops changes that have no
        # keyframe yet. An empty scene takes that blow. It also gives the render its moment.
        decoy = bpy.data.scenes.new("Etendue")
        stack.callback(bpy.data.scenes.remove, decoy)
        decoy.frame_float = scene.frame_float
        with bpy.context.temp_override(scene=decoy, view_layer=decoy.view_layers[0]):
            try:
                bpy.ops.render.render(scene=rendered.name)
            except RuntimeError as error:
                raise ExportError(str(error).removeprefix("Error: ").strip()) from error
    if not outcomes:
        raise ExportError("Blender did not evaluate the scene. Is a render running?")
    if isinstance(outcomes[0], Exception):
        raise outcomes[0]
    return outcomes[0]


@contextmanager
def changed(owner: Any, **values: object) -> Iterator[None]:
    with ExitStack() as stack:
        for key, value in values.items():
            stack.callback(setattr, owner, key, getattr(owner, key))
            setattr(owner, key, value)
        yield


@contextmanager
def expendable(scene: Any) -> Iterator[Any]:
    """The scene or a copy that shares its objects, which can be rendered without losing the user's last render."""
    with ExitStack() as stack:
        if not render_results():
            stack.callback(lambda: bpy.data.batch_remove(render_results()))
        elif scene.rigidbody_world:
            # A copy would lack the simulation.
            slots = render_results()[0].render_slots
            spare = next((slot for slot in slots if slot.name == SPARE_SLOT), None) or slots.new(name=SPARE_SLOT)
            stack.enter_context(changed(slots, active=spare))
        else:
            scene = scene.copy()
            stack.callback(bpy.data.scenes.remove, scene)
        yield scene


def render_results() -> list[Any]:
    return [image for image in bpy.data.images if image.type == "RENDER_RESULT"]
