"""From Blender's evaluated scene to a native one. Nothing here changes Blender's data."""
