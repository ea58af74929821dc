import os
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def etendue():
    """The start of a command line: the binary that `ETENDUE` names, or else the one that cargo builds."""
    cargo = ["cargo", "run", "--quiet", "--manifest-path", Path(__file__).parents[1] / "Cargo.toml", "--"]
    return [os.environ["ETENDUE"]] if "ETENDUE" in os.environ else cargo


@pytest.fixture(scope="session")
def lack():
    """Ends a test that lacks a program: a skip on a developer's machine, and a failure in CI."""
    return pytest.fail if "CI" in os.environ else pytest.skip


@pytest.fixture(scope="session")
def oidn(lack):
    """The prefix in which Open Image Denoise is installed."""
    return Path(os.environ.get("ETENDUE_OIDN") or lack("ETENDUE_OIDN is not set; .ci/run shows how"))


@pytest.fixture(scope="session")
def read_pfm():
    def read(path):
        _, size, _, numbers = path.read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        return np.frombuffer(numbers, "<f4").reshape(height, width, 3)[::-1]

    return read
