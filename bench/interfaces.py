"""What does going through Python cost? Run it with the Python that has a release build of the package.

It times whole renders by the command and by `etendue.render` in turn, then small renders after a camera move.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import etendue

MOST_OVERHEAD = 0.03
MOST_SECONDS_A_MOVE = 0.010


def by_command(command: list[str], scene: Path, spp: int, device: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        stats, flags = Path(folder, "stats.json"), ["--spp", str(spp), "--device", device, "--quiet"]
        subprocess.run([*command, "render", scene, *flags, "-o", Path(folder, "out.pfm"), "--stats", stats], check=True)
        return float(json.loads(stats.read_text())["render_seconds"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--command", help="a binary to compare with [default: the package's own command]")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--spp", type=int, default=8)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    command = [arguments.command] if arguments.command else [sys.executable, "-m", "etendue"]
    scene = etendue.load(arguments.scene)

    def by_python(**options: object) -> float:
        """The whole call, where the command counts only its sampling."""
        started = time.perf_counter()
        np.asarray(etendue.render(scene, device=arguments.device, progress=False, **options))  # type: ignore[call-overload]
        return time.perf_counter() - started

    by_python(spp=1)
    rounds = [
        (by_command(command, arguments.scene, arguments.spp, arguments.device), by_python(spp=arguments.spp))
        for _ in range(arguments.rounds)
    ]
    own, through = (statistics.median(seconds) for seconds in zip(*rounds, strict=True))
    overhead = through / own - 1
    print(f"{arguments.spp} spp: the command {own:.3f} s, Python {through:.3f} s ({overhead:+.1%})")

    by_python(size=(64, 64), spp=1)
    moves, start = [], np.array(scene.camera.position)
    for step in range(1, 51):
        started = time.perf_counter()
        scene.camera.position = start + np.array([1e-3 * step, 0, 0])
        by_python(size=(64, 64), spp=1)
        moves.append(time.perf_counter() - started)
    median, first, slowest = (1e3 * seconds for seconds in (statistics.median(moves), moves[0], max(moves)))
    print(f"A camera move and 64x64 at 1 spp: {median:.2f} ms (the first {first:.2f}, the slowest {slowest:.2f})")
    return int(overhead > MOST_OVERHEAD or statistics.median(moves) > MOST_SECONDS_A_MOVE)


if __name__ == "__main__":
    sys.exit(main())
