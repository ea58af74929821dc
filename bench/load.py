"""How long until the first sample, against Mitsuba, and in how much memory?

Each time is the least of several tries, with the files cached. Mitsuba's is that of its quickest variant.
Memory is etendue's peak over loading, building and a short render at the scene's own size.
"""

import sys

import binary
import peer
from suite import Failure, argument_parser, read_races


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--tries", type=int, choices=range(1, 100), default=3, metavar="N")
    options = parser.parse_intermixed_args()
    flags = ["--device", options.device, "--spp", "1", *options.flags]
    print(f"{'scene':26} {'triangles':>10} {'load s':>7} {'build s':>8} {'Mitsuba s':>10} {'speed':>7} {'peak MB':>8}")
    for entry in read_races(options.suite, options.names):
        try:
            runs = [binary.render(options.etendue, entry.scene, flags).stats for _ in range(options.tries)]
        except Failure as failure:
            print(f"FAIL  {entry.name}: {failure}")
            return 1
        best = min(runs, key=lambda stats: stats["load_seconds"] + stats["build_seconds"])
        load, build = best["load_seconds"], best["build_seconds"]
        peak = max(stats["peak_memory_bytes"] or float("nan") for stats in runs)
        theirs = min(
            peer.load_seconds(entry.scene, variant) for variant in peer.VARIANTS[options.device] * options.tries
        )
        print(
            f"{entry.name:26} {best['triangles']:10} {load:7.3f} {build:8.3f} {theirs:10.3f} "
            f"{theirs / (load + build):6.2f}x {peak / 1e6:8.0f}",
            flush=True,
        )
    return 0


if __name__ == "__main__":
    sys.exit(main())
