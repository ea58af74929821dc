"""Tiny neural networks, fitted by the method of Levenberg and Marquardt."""

from itertools import pairwise

import numpy as np
from albedos import Array


class Network:
    """Layers with x / √(1 + x²) between them. A layer has a row for each unit: its weights, then its bias."""

    def __init__(self, sizes: list[int], seed: int) -> None:
        self.shapes = [(units, inputs + 1) for inputs, units in pairwise(sizes)]
        self.weights = np.random.default_rng(seed).normal(0, 0.4, sum(a * b for a, b in self.shapes))
        # The inputs lie between 0 and 1, and the first units start out steep in the middle of that range.
        first = self.layers(self.weights)[0]
        first[:, :-1] *= 2
        first[:, -1] -= first[:, :-1].sum(axis=1) / 2

    def layers(self, weights: Array) -> list[Array]:
        parts = np.split(weights, np.cumsum([a * b for a, b in self.shapes])[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, self.shapes, strict=True)]

    def run(self, weights: Array, inputs: Array) -> tuple[Array, list[Array], list[Array]]:
        """The outputs, what each layer was given, and the slopes of the activations."""
        given, slopes = [], []
        for layer in self.layers(weights):
            given.append(np.vstack([inputs, np.ones(inputs.shape[1])]))
            sums = layer @ given[-1]
            scale = 1 / np.sqrt(1 + sums**2)
            inputs = sums * scale
            slopes.append(scale * scale * scale)
        return sums, given, slopes[:-1]

    def __call__(self, inputs: Array) -> Array:
        return self.run(self.weights, inputs)[0]

    def jacobian(self, inputs: Array, output: int) -> Array:
        sums, given, slopes = self.run(self.weights, inputs)
        by_sums, rows = np.eye(len(sums))[:, output, None], list[Array]()
        for layer in reversed(self.layers(self.weights)):
            rows.insert(0, (by_sums[:, None] * given.pop()).reshape(-1, inputs.shape[1]))
            if slopes:
                by_sums = layer[:, :-1].T @ by_sums * slopes.pop()
        return np.vstack(rows)

    def fit(self, inputs: Array, values: Array, factors: Array, steps: int) -> float:
        """Brings the outputs times `factors` near `values`, and returns the sum of squared errors."""
        damping, decay = 100.0, 1e-6

        def cost(weights: Array) -> float:
            return float(((self.run(weights, inputs)[0] * factors - values) ** 2).sum() + decay * weights @ weights)

        for _ in range(steps):
            jacobian = np.hstack([self.jacobian(inputs, output) * factor for output, factor in enumerate(factors)])
            curvature, before = jacobian @ jacobian.T, cost(self.weights)
            slope = jacobian @ (self(inputs) * factors - values).ravel() + decay * self.weights
            while damping < 1e6:
                trial = self.weights - np.linalg.solve(curvature + (damping + decay) * np.eye(len(slope)), slope)
                if cost(trial) < before:
                    self.weights, damping = trial, damping / 3
                    break
                damping *= 2
        return cost(self.weights)

    def rust(self, name: str, remark: str) -> str:
        layers = self.layers(self.weights)
        inputs, outputs = self.shapes[0][1] - 1, self.shapes[-1][0]
        lines = [f"/// {remark}", "#[inline(always)]", f"pub fn {name}(x: [f32; {inputs}]) -> [f32; {outputs}] {{"]
        for layer in layers:
            is_last = layer is layers[-1]
            lines.append("    [" if is_last else "    let x = [")
            for *weights, bias in layer:
                listed = ", ".join(f"{weight:.5f}" for weight in weights)
                lines.append(f"        {'sum' if is_last else 'unit'}(x, [{listed}], {bias:.5f}),")
            lines.append("    ]" if is_last else "    ];")
        return "\n".join([*lines, "}"])
