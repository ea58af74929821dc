"""Every Python example of the manual. Those of one page run as one script."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(?:python|py)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = {page: BLOCK.findall(page.read_text("utf-8")) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]}


@pytest.mark.parametrize("page", sorted(page for page, blocks in PAGES.items() if blocks), ids=lambda page: page.name)
def test_examples_run(page):
    shutil.copytree(ROOT / "scenes", "scenes")
    Path("examples.py").write_text("\n".join(PAGES[page]), "utf-8")
    subprocess.run([sys.executable, "-W", "error::UserWarning", "examples.py"], check=True, timeout=120)


def test_examples_are_found():
    assert len(PAGES[ROOT / "docs/python.md"]) > 5
    assert PAGES[ROOT / "README.md"]
