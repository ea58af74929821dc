"""The second Blender, and how requests reach it."""

import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from ..errors import ExportError

DONE = "Etendue has baked"
# Imports the add-on under a name of its own, since its folder may have that of the Python package.
SCRIPT = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("etendue_blender", {start!a})
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module("etendue_blender.baking.worker").serve({mailbox!a})
"""


def command(mailbox: Path) -> list[str]:
    script = SCRIPT.format(start=str(Path(__file__).parents[1] / "__init__.py"), mailbox=str(mailbox))
    if not bpy.app.binary_path:
        # Blender is a module of this Python.
        return [sys.executable, "-c", script]
    return [bpy.app.binary_path, "--background", "--factory-startup", "--python-expr", script]


class Process:
    """A request and then its answer lie in a file, since Blender writes to standard output as it pleases."""

    def __init__(self, check: Callable[[], None]) -> None:
        self.check = check
        self.folder = TemporaryDirectory(prefix="etendue-")
        self.mailbox = Path(self.folder.name, "mailbox")
        self.reader = ThreadPoolExecutor(1)
        self.child = subprocess.Popen(
            command(self.mailbox), bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )

    def call(self, function: str, *arguments: object) -> Any:
        self.mailbox.write_bytes(pickle.dumps((function, arguments)))
        answer = self.reader.submit(self.exchange)
        while not wait([answer], timeout=0.1).done:
            self.check()
        return answer.result()

    def exchange(self) -> Any:
        assert self.child.stdin and self.child.stdout
        # If it has ended, its last words say why.
        with suppress(BrokenPipeError):
            self.child.stdin.write(b"\n")
        latest: deque[str] = deque(maxlen=8)
        for line in self.child.stdout:
            if DONE.encode() in line:
                return pickle.loads(self.mailbox.read_bytes())
            latest.append(line.decode(errors="replace"))
        raise ExportError(f"Baking failed:\n{''.join(latest)}")

    def close(self) -> None:
        with self.child:
            self.child.kill()
            self.reader.shutdown()
        self.folder.cleanup()
