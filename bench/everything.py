"""Times all that a user waits for, through the command, Rust and Python, on inputs that it generates. Needs Linux.

Each row is one job at three sizes: a hundredth of the usual one, the usual one, and ten times that. The command is
timed as a whole process; Rust and Python from their first call to their last. Files are cached.

  step     the time and the rate of the part that the row is about, in Rust at the large size
  growth   the large size's time over the usual one's, for the interface or the step where that is worst; 10 is linear
  gap      the slowest interface's time over the quickest one's, at the large size
  cores    the command's CPU time over its wall time, and MB the peak memory in Rust, both at the large size

A "!" marks a growth over 13 or a gap over 1.25. Python has no `compare` or `fractal`, and the command keeps no scene.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from waits.interfaces import NAMES, ROOT, Cost, Interfaces
from waits.rows import ROWS, Row

SIZES = (0.01, 1, 10)
MOST_GROWTH, MOST_GAP = 13, 1.25
HEADER = f"""\
{"":43}{"small, ms":^24}{"usual, s":^24}{"ten times, s":^24}{"step":^24}
{"job":24}{"usual size":>19}{"".join(f"{name:>8}" for name in NAMES) * 3}\
{"s":>7}{"rate":>17} growth   gap cores    MB"""


def build() -> Path:
    subprocess.run(["cargo", "build", "--release", "--workspace"], check=True, cwd=ROOT)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"


def rounded(count: float) -> str:
    factor, prefix = (1e6, "M") if count >= 1e6 else (1e3, "k") if count >= 1e3 else (1, "")
    return f"{count / factor:.{int(count < 100 * factor)}f}{prefix}"


def describe(row: Row, usual: int, costs: list[dict[str, Cost]]) -> str:
    """One line of the table, from the costs of each interface at each size."""
    _, middle, large = costs
    times = "".join(
        f"{factor * size[name].seconds:8.{digits}f}" if name in size else f"{'-':>8}"
        for size, factor, digits in zip(costs, (1e3, 1, 1), (1, 3, 2), strict=True)
        for name in NAMES
    )
    step = large["Rust"].steps[row.step]
    rate = f"{rounded(10 * usual / step)} {row.unit}/s"
    growth = max(step / middle["Rust"].steps[row.step], *(large[name].seconds / middle[name].seconds for name in large))
    gap = max(cost.seconds for cost in large.values()) / min(cost.seconds for cost in large.values())
    cores = large.get("command", large["Rust"]).cores
    return (
        f"{row.name:24}{f'{usual:,} {row.unit}':>19}{times}{step:7.3f}{rate:>17}"
        f"{growth:6.1f}{' !'[growth > MOST_GROWTH]}{gap:5.2f}{' !'[gap > MOST_GAP]}"
        f"{cores:6.1f}{large['Rust'].megabytes:6.0f}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="only the rows whose names hold one of these words")
    parser.add_argument("--list", action="store_true", help="print the names of the rows")
    parser.add_argument("--built", type=Path, help="the folder of a release build of the workspace [default: build it]")
    parser.add_argument("--scale", type=float, default=1, help="multiply every size by this")
    parser.add_argument("--tries", type=int, default=1, help="the least tries of a job; a quick one gets two")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU time, as on a busy machine")
    parser.add_argument("--keep", type=Path, help="keep the inputs in this folder, and use those that are there")
    options = parser.parse_intermixed_args()
    rows = [row for row in ROWS if not options.names or any(word in row.name for word in options.names)]
    if not rows:
        parser.error("no row has such a name; --list prints them")
    if options.list:
        print("\n".join(row.name for row in rows))
        return 0

    with tempfile.TemporaryDirectory() as scratch:
        interfaces = Interfaces((options.built or build()).resolve(), Path(scratch), options.tries, options.cpu_time)
        print(HEADER)
        for row in rows:
            usual, costs = max(1, round(row.usual * options.scale)), []
            for size in (max(1, round(factor * usual)) for factor in SIZES):
                folder = (options.keep or Path(scratch)).resolve() / f"{row.inputs}-{size}"
                costs.append(interfaces.measure(row.prepare(folder, size, interfaces)))
            print(describe(row, usual, costs), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
