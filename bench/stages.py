"""Where does a render's time go, and which stages are vectorised? For x86-64 Linux, with perf and objdump.

It builds a copy of the command whose symbols name their stages, renders a scene with it, and lists the share of the
time that each function took. For a stage it adds how many of its floating-point instructions are packed, and how many
gathers it has. A busy stage that is mostly scalar has stopped vectorising.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / "target" / "stages"
ARITHMETIC = r"\tv?(?:add|sub|mul|div|sqrt|min|max)"


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build() -> Path:
    command = ["cargo", "build", "--release", "--package", "etendue", "--target-dir", str(TARGET)]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | {"RUSTFLAGS": "-Csymbol-mangling-version=v0"})
    return TARGET / "release" / "etendue"


def shorten(symbol: str) -> str:
    """The stage or function, without crates, modules and the wrappers that choose an instruction set."""
    inner = re.split(r"(?:sweep|vectorize)_\w+::(?:\w+::)*<", symbol)[-1].split("::{closure")[0]
    return " ".join(re.findall(r"\w+", re.sub(r"\[\w+\]|\b[a-z_0-9]+(?:\[\w+\])?::", "", inner)))[:60]


def identity(symbol: str) -> tuple[str, ...]:
    """The same for perf's spelling of a symbol and for objdump's."""
    return (*re.findall(r"sweep_(\w+)", symbol)[:1], shorten(symbol))


def shares(binary: Path, scene: Path, flags: list[str]) -> list[tuple[float, str]]:
    with tempfile.TemporaryDirectory() as folder:
        data, picture = Path(folder, "perf.data"), Path(folder, "out.pfm")
        render: list[str | Path] = [binary, "render", scene, "--device", "cpu", "-o", picture, *flags]
        output("perf", "record", "--quiet", "-o", data, *render)
        report = output("perf", "report", "-i", data, "--stdio", "--sort", "symbol", "--percent-limit", "0.5")
    rows = re.findall(r"^ +([\d.]+)% +\[.\] (.*)$", report, re.MULTILINE)
    return [(float(share), symbol.strip()) for share, symbol in rows]


def vectorisation(binary: Path) -> dict[tuple[str, ...], str]:
    notes = {}
    for function in output("objdump", "--disassemble", "--demangle", "--no-show-raw-insn", binary).split("\n\n"):
        header = re.match(r"\w+ <(.*::sweep_.*)>:", function)
        if header:
            packed, scalar = (len(re.findall(ARITHMETIC + width, function)) for width in ("ps", "ss"))
            notes[identity(header[1])] = f"{packed:4} packed {scalar:4} scalar {function.count('gather'):3} gathers"
    return notes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene", type=Path)
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="for etendue render; by default --time 5")
    options = parser.parse_args()
    binary = build()
    notes = vectorisation(binary)
    for share, symbol in shares(binary, options.scene, options.flags or ["--time", "5"]):
        print(f"{share:5.1f}%  {shorten(symbol):60} {notes.get(identity(symbol), '')}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
