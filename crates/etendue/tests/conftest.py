import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def etendue():
    """The start of a command line: the binary that `ETENDUE` names, or else the one that cargo builds."""
    cargo = ["cargo", "run", "--quiet", "--manifest-path", Path(__file__).parents[1] / "Cargo.toml", "--"]
    return [os.environ["ETENDUE"]] if "ETENDUE" in os.environ else cargo
