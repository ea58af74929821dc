"""Runs an etendue binary, and checks that its statistics tell the truth."""

import itertools
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from peer import read_picture
from pictures import Picture, Render
from suite import Failure


@dataclass
class Run(Render):
    stats: dict[str, Any]


def render(binary: Path, scene: Path, flags: list[str], timeout: float = 900) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        output, stats_file = Path(folder, "out.exr"), Path(folder, "stats.json")
        command = [str(binary), "render", str(scene), "-o", str(output), "--stats", str(stats_file), *flags]
        start = time.perf_counter()
        try:
            done = subprocess.run(command, capture_output=True, timeout=timeout, cwd=folder, check=False)
        except subprocess.TimeoutExpired:
            raise Failure(f"no answer in {timeout} s") from None
        wall = time.perf_counter() - start
        if done.returncode:
            raise Failure(f"exit {done.returncode}: {done.stderr.decode(errors='replace').strip()}")
        picture, stats = read_picture(output), json.loads(stats_file.read_text(encoding="utf-8"))
    if stats["non_finite_samples"] or not np.isfinite(picture).all():
        raise Failure("non-finite samples")
    for key in ("integrator", "device", "spp"):
        asked = dict(itertools.pairwise(flags)).get(f"--{key}")
        if asked not in (None, str(stats[key])):
            raise Failure(f"asked for {key} {asked}, got {stats[key]}")
    reported = stats["load_seconds"] + stats["build_seconds"] + stats["render_seconds"]
    if wall > 1.1 * reported + 2:
        raise Failure(f"it took {wall:.1f} s and reported {reported:.1f} s")
    return Run(picture, stats["spp"], stats["render_seconds"], stats)


def flags_to_match(reference: Picture, scale: int = 1) -> list[str]:
    height, width, _ = reference.shape
    return ["--size", f"{width * scale}x{height * scale}", "--filter", "box"]
