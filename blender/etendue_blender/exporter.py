"""File > Export > Etendue."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from .errors import Cancelled, ExportError
from .evaluation import evaluate
from .files.saving import save
from .notes import Notes
from .translate.film import display

MAX_POPUP_LINES = 20


def export(context: Any, path: Path, animation: bool = False) -> list[str]:
    """Returns what could not be carried."""
    notes = Notes()
    scene = evaluate(context.scene, context.view_layer, notes, animation)
    scene["display"] = display(context.scene, notes)
    save(scene, path, notes.lines)
    return list(notes.lines)


def show(context: Any, lines: list[str]) -> None:
    def draw(menu: Any, _: Any) -> None:
        for line in lines[:MAX_POPUP_LINES]:
            menu.layout.label(text=line, translate=False)
        if len(lines) > MAX_POPUP_LINES:
            menu.layout.label(text=f"All {len(lines)} are listed at the top of the file.")

    context.window_manager.popup_menu(draw, title="Exported, with these differences", icon="ERROR")


class Export(bpy.types.Operator, ExportHelper):
    """Write the scene as Etendue's TOML, with a folder of meshes and pictures"""

    bl_idname = "export_scene.etendue"
    bl_label = "Export Etendue"
    filename_ext = ".toml"

    filter_glob: StringProperty(default="*.toml", options={"HIDDEN"})
    animation: BoolProperty(name="Animation", description="Write the scene's frame range, not just the current frame")

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "animation")
        self.layout.prop(context.scene.etendue, "bake_size")

    def execute(self, context: Any) -> set[str]:
        path = Path(bpy.path.ensure_ext(bpy.path.abspath(self.filepath), self.filename_ext))
        try:
            lines = export(context, path, self.animation)
        except Cancelled:
            return {"CANCELLED"}
        except (ExportError, OSError) as error:
            self.report({"ERROR"}, f"Cannot export {path}: {getattr(error, 'strerror', None) or error}")
            return {"CANCELLED"}
        for line in lines:
            self.report({"WARNING"}, line)
        if lines and not bpy.app.background:
            show(context, lines)
        return {"FINISHED"}


def menu_entry(menu: Any, _: Any) -> None:
    menu.layout.operator(Export.bl_idname, text="Etendue (.toml)")
