"""How much sooner does the tree of lights reach an error than choosing by power?

The scene is a plain of boxes under small lamps of all kinds, colours and powers. Guiding is off, so that the choice of
lights alone counts. The error is the relative MSE between two seeds, times seconds.
"""

import argparse
import math
import random
import sys
import tempfile
from pathlib import Path

import binary
from pictures import relative_error


def scene(lamps: int) -> str:
    rng, reach = random.Random(1), math.sqrt(lamps) / 2
    lines = [
        f"camera = {{ position = [0, {reach / 4}, {reach}], look_at = [0, 0, {reach / 3}], fov = 50 }}",
        f"[[objects]]\nrectangle = {{ size = {4 * reach} }}\ntransform = {{ rotate_x = -90 }}",
    ]

    def placed(height: float) -> str:
        place = [rng.uniform(-reach, reach), height, rng.uniform(-reach, reach)]
        return f"transform = [{{ rotate_x = 90 }}, {{ rotate_z = {rng.uniform(-60, 60)} }}, {{ translate = {place} }}]"

    lines += [f"[[objects]]\ncube = {{ size = {rng.uniform(0.3, 1.2)} }}\n{placed(0)}" for _ in range(lamps // 10)]
    for _ in range(lamps):
        shape = rng.choice(["sphere = { radius = 0.02 }", "rectangle = { size = 0.08 }", "disk = { radius = 0.04 }"])
        power = 100 * rng.lognormvariate(0, 1)
        color = [power * rng.uniform(0.3, 1) for _ in range(3)]
        lines.append(f"[[objects]]\n{shape}\nemission = {color}\n{placed(rng.uniform(0.5, 2))}")
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("etendue", type=lambda text: Path(text).resolve())
    parser.add_argument("--lamps", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=3, help="the length of one render")
    options = parser.parse_args()
    flags = ["--size", "320x180", "--time", str(options.seconds), "--set", "integrator.guiding=false"]
    flags += ["--set", "integrator.hide_emitters=true"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lamps.toml")
        path.write_text(scene(options.lamps), encoding="utf-8")

        def render(selection: str, seed: int) -> binary.Run:
            choice = ["--set", f"integrator.light_selection={selection}", f"--seed={seed}"]
            return binary.render(options.etendue, path, flags + choice)

        reference, costs = render("tree", 0).picture, {}
        for selection in ("tree", "power"):
            a, b = render(selection, 1), render(selection, 2)
            costs[selection] = relative_error((a.picture - b.picture) ** 2 / 2, reference) * (a.seconds + b.seconds) / 2
            print(f"{selection}: {a.spp} spp, mean {a.picture.mean():.4f}, relMSE x s {costs[selection]:.3g}")
    print(f"at equal time, the tree has 1/{costs['power'] / costs['tree']:.1f} of the error")
    return 0


if __name__ == "__main__":
    sys.exit(main())
