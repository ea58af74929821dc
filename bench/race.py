"""How many times faster than Mitsuba is it, in samples a second and at equal error?

Both get the same time and a box filter. Mitsuba is taken at the best of its variants and samplers.
"Equal error" is the ratio of relative MSE times seconds.
"""

import argparse
import statistics
import sys

import binary
import peer
from pictures import Picture, Render, Speed, enlarge, judge_blocks, relative_error, shrink
from suite import Entry, Failure, argument_parser, read_races

SEEDS = (1, 2)
SCALE = {"cpu": 1, "cuda": 4}  # a GPU needs a larger picture than the reference to be kept busy


def measure(renders: list[Render], reference: Picture, scale: int) -> Speed:
    """At scale 1 the error is the two pictures' mean relative MSE. On a larger picture the noise comes from
    their difference and the bias from the reference.
    """
    a, b = renders
    bias_squared = (shrink(a.picture, scale) - reference) * (shrink(b.picture, scale) - reference)
    squared = (a.picture - b.picture) ** 2 / 2 + enlarge(bias_squared, scale)
    seconds = (a.seconds + b.seconds) / 2
    samples = (a.spp + b.spp) / 2 * squared[..., 0].size
    return Speed(samples / seconds, relative_error(squared, enlarge(reference, scale)) * seconds)


def mitsuba_speed(entry: Entry, reference: Picture, options: argparse.Namespace) -> Speed:
    height, width, _ = reference.shape
    variants, scale = peer.VARIANTS[options.device], SCALE[options.device]
    speeds = []
    for variant, sampler in [(variants[0], "multijitter"), *((variant, "independent") for variant in variants)]:
        scene = peer.load(entry.scene, variant, width * scale, height * scale, sampler)
        trial = peer.render(scene, 16, 0)
        spp = max(4, round(trial.spp * options.seconds / trial.seconds))
        speeds.append(measure([peer.render(scene, spp, seed) for seed in SEEDS], reference, scale))
        print(f"      {variant}, {sampler}: {speeds[-1]}", flush=True)
    return Speed.best(speeds)


def etendue_speed(entry: Entry, reference: Picture, options: argparse.Namespace) -> Speed:
    """Speed counts only with the right picture, judged more loosely than by check.py since the render is short."""
    scale = SCALE[options.device]
    flags = ["--device", options.device, "--time", str(options.seconds), *options.flags]
    flags += binary.flags_to_match(reference, scale)
    renders: list[Render] = [binary.render(options.etendue, entry.scene, [*flags, f"--seed={seed}"]) for seed in SEEDS]
    judge_blocks(shrink((renders[0].picture + renders[1].picture) / 2, scale), reference, entry, slack=3)
    return measure(renders, reference, scale)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=4, help="the length of one render")
    parser.add_argument("--need-samples", type=float, default=0, help="fail below this ratio of samples a second")
    parser.add_argument("--need-error", type=float, default=0, help="fail below this ratio at equal error")
    parser.add_argument("--need-worst", type=float, default=0, help="fail if one scene is below this in a needed ratio")
    options = parser.parse_intermixed_args()
    by_samples, by_error = [], []
    for entry in read_races(options.suite, options.names):
        reference = peer.read_picture(entry.folder / entry.reference)
        theirs = mitsuba_speed(entry, reference, options)
        try:
            ours = etendue_speed(entry, reference, options)
        except Failure as failure:
            print(f"FAIL  {entry.name}: {failure}")
            return 1
        by_samples.append(ours.samples_per_second / theirs.samples_per_second)
        by_error.append(theirs.cost / ours.cost)
        print(f"{entry.name}: {ours}; samples {by_samples[-1]:.2f}x, equal error {by_error[-1]:.2f}x", flush=True)

    mean = statistics.geometric_mean
    print(
        f"over Mitsuba, geometric mean (worst) of {len(by_samples)}: samples {mean(by_samples):.2f}x "
        f"({min(by_samples):.2f}x), equal error {mean(by_error):.2f}x ({min(by_error):.2f}x)"
    )
    needs = [(options.need_samples, by_samples), (options.need_error, by_error)]
    return 0 if all(mean(ratios) >= need and min(ratios) >= options.need_worst for need, ratios in needs if need) else 1


if __name__ == "__main__":
    sys.exit(main())
