"""Prints NVIDIA's FLIP for the pictures that crates/etendue/tests/command/compare.rs makes too.

Needs `pip install flip-evaluator==1.7`.
"""

import flip_evaluator
import numpy as np
from numpy.typing import NDArray

PROBES = [(0, 0), (17, 9), (40, 31), (66, 44)]


def pattern(noise: int) -> NDArray[np.floating]:
    """Whole numbers from 0 to 255: coloured tiles on a ramp, with noise that grows to the right."""
    y, x, channel = np.meshgrid(np.arange(45), np.arange(67), np.arange(3), indexing="ij")
    tiles = (x // 11 * 5 + y // 7 * 3 + channel * (x // 23 + 1)) % 4 * 40 + y * 2
    speckles = (x * x * 7 + y * y * 13 + x * y + channel * 29) % 17 * noise * x // 67
    return np.asarray((tiles + speckles) % 256, dtype=np.float32)


def show(
    name: str, reference: NDArray[np.floating], test: NDArray[np.floating], mode: str, **parameters: float
) -> None:
    errors, mean, _ = flip_evaluator.evaluate(reference, test, mode, applyMagma=False, parameters=parameters)
    print(f"{name}: {mean:.6f}, [{', '.join(f'{errors[y, x, 0]:.5f}' for x, y in PROBES)}]")


def main() -> None:
    clean, noisy = pattern(0), pattern(5)
    show("LDR", clean / 255, noisy / 255, "LDR")
    show("LDR at 20 ppd", clean / 255, noisy / 255, "LDR", ppd=20.0)
    show("LDR, negative", clean / 255, 1 - clean / 255, "LDR")
    show("HDR", (clean / 100) ** 6, (noisy / 100) ** 6, "HDR")
    show("HDR, mostly black", np.maximum(clean - 150, 0) / 10, np.maximum(noisy - 150, 0) / 10, "HDR")


if __name__ == "__main__":
    main()
