"""Writes a native scene as a TOML file, with its meshes and pictures in a folder beside it."""
