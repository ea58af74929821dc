"""The engine's own panels, and those of Blender that it shows too."""

from typing import Any

import bpy

from .engine import Engine

# Blender marks the panels that suit any engine with this name.
ANY_ENGINE = "BLENDER_RENDER"
FROM_EEVEE = {
    "DATA_PT_camera_dof",
    "DATA_PT_camera_dof_aperture",
    "DATA_PT_EEVEE_light",
    "EEVEE_MATERIAL_PT_context_material",
    "EEVEE_MATERIAL_PT_displacement",
    "EEVEE_MATERIAL_PT_surface",
    "EEVEE_WORLD_PT_surface",
    "NODE_DATA_PT_EEVEE_light",
    "VIEWLAYER_PT_override",
}
WITHOUT_EFFECT = ("DATA_PT_light", "DATA_PT_preview", "DATA_PT_spot", "NODE_DATA_PT_light")


def borrowed() -> list[Any]:
    def suits(name: str, engines: set[str]) -> bool:
        return name in FROM_EEVEE or (ANY_ENGINE in engines and name not in WITHOUT_EFFECT and "freestyle" not in name)

    panels = bpy.types.Panel.__subclasses__()
    return [panel for panel in panels if suits(panel.__name__, getattr(panel, "COMPAT_ENGINES", set()))]


class RenderPanel:
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "render"
    layout: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.engine == Engine.bl_idname)

    def rows(self, owner: Any, *keys: str, active: bool = True) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        column = self.layout.column()
        column.active = active
        for key in keys:
            column.prop(owner, key)


class Sampling(RenderPanel, bpy.types.Panel):
    bl_idname = "ETENDUE_PT_sampling"
    bl_label = "Sampling"

    def draw(self, context: Any) -> None:
        settings = context.scene.etendue
        self.rows(settings, "integrator", "device", "samples", "seed", "limit_bounces")
        self.rows(settings, "max_bounces", active=settings.limit_bounces)
        self.rows(settings, "bake_size")


class Film(RenderPanel, bpy.types.Panel):
    bl_idname = "ETENDUE_PT_film"
    bl_label = "Film"

    def draw(self, context: Any) -> None:
        render = context.scene.render
        self.rows(render, "film_transparent", "use_motion_blur")
        self.rows(render, "motion_blur_position", "motion_blur_shutter", active=render.use_motion_blur)


class Differences(RenderPanel, bpy.types.Panel):
    bl_idname = "ETENDUE_PT_differences"
    bl_label = "Not Carried in the Last Render"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and bool(Engine.latest_notes)

    def draw(self, _: Any) -> None:
        column = self.layout.column(align=True)
        for line in Engine.latest_notes:
            place, _, text = line.rpartition(": ")
            column.label(text=place, icon="ERROR", translate=False)
            column.label(text=text, icon="BLANK1", translate=False)


OWN = (Sampling, Film, Differences)
