"""Many small cases in one picture, since starting a render or a bake takes longer than doing it."""

import numpy as np

import pictures
import studio

COLUMNS = 8


def render(cases, place, folder, side, samples, prepare=lambda: None, noted=()):
    """`place` adds a case's object, at most 2 wide. Returns the two pictures of each case, seen from above."""
    rows = -(-len(cases) // COLUMNS)
    scene = studio.new_scene(COLUMNS * side, rows * side, samples)
    scene.cycles.pixel_filter_type = "BOX"
    studio.assign(scene.camera, location=(COLUMNS - 1, 1 - rows, 10), rotation_euler=(0, 0, 0))
    studio.assign(scene.camera.data, type="ORTHO", ortho_scale=2 * COLUMNS, sensor_fit="HORIZONTAL")
    prepare()
    corners = {}
    for number, (name, case) in enumerate(cases.items()):
        row, column = divmod(number, COLUMNS)
        place(name, case).location = (2 * column, -2 * row, 0)
        corners[name] = np.s_[row * side : (row + 1) * side, column * side : (column + 1) * side]
    ours, theirs = pictures.both(folder, noted)
    return {name: (ours[tile], theirs[tile]) for name, tile in corners.items()}
