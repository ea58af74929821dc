"""Etendue for Blender: an exporter and a render engine."""

import bpy

from . import engine, exporter, panels, settings

CLASSES = (settings.Settings, exporter.Export, engine.Engine, *panels.OWN)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.etendue = bpy.props.PointerProperty(type=settings.Settings)
    bpy.types.TOPBAR_MT_file_export.append(exporter.menu_entry)
    for panel in panels.borrowed():
        panel.COMPAT_ENGINES.add(engine.Engine.bl_idname)


def unregister() -> None:
    for panel in panels.borrowed():
        panel.COMPAT_ENGINES.discard(engine.Engine.bl_idname)
    bpy.types.TOPBAR_MT_file_export.remove(exporter.menu_entry)
    del bpy.types.Scene.etendue
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
