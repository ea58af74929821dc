import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1]))

import etendue_blender
import studio


@pytest.fixture(scope="session", autouse=True)
def add_on():
    etendue_blender.register()
    yield
    etendue_blender.unregister()


@pytest.fixture
def scene():
    return studio.new_scene()
