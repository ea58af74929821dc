"""Three whole scenes. `measure.py` renders them larger, for the figures in the docs."""

import pytest

import pictures
import scenes


@pytest.mark.parametrize("name", scenes.SCENES)
def test_agrees_with_cycles(scene, tmp_path, name):
    scenes.SCENES[name](scene)
    scene.cycles.samples, scene.etendue.samples = 128, 512
    ours, theirs = pictures.both(tmp_path)
    assert ours.mean() / theirs.mean() == pytest.approx(1, abs=0.03)
    assert pictures.difference(ours, theirs, side=4) < 0.04
