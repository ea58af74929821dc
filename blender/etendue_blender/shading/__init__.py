"""From shader nodes to native materials and textures."""
