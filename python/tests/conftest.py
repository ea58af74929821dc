import os
import subprocess
from pathlib import Path

import pytest

import etendue

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(etendue.__file__).parents[1]))


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def cornell_file():
    return ROOT / "scenes/cornell.toml"


@pytest.fixture
def cornell(cornell_file):
    return etendue.load(cornell_file, size=(24, 16))


@pytest.fixture
def binary():
    return os.environ.get("ETENDUE", ROOT / "target/debug/etendue")


@pytest.fixture
def command(binary):
    def run(*arguments):
        return subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True, check=False)

    return run
