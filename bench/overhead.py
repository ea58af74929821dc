"""Measures what checkpoints and an open viewer add to a render's time.

    python3 bench/overhead.py target/release/etendue SCENE [--turns 5] [-- FLAGS OF RENDER]

Choose flags that make the render long enough for checkpoints to be saved. The ways take turns, so that a drift in the
machine's speed falls on all alike.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import urllib.parse
import urllib.request
from pathlib import Path

PLAIN = ["--checkpoint-every", "1000000", "--update-every", "never"]
VIEW = ["--view", "--no-browser"]
WAYS = {"plain": PLAIN, "checkpoints and updates": [], "open viewer": PLAIN + VIEW, "all of them": VIEW}


def watch(address: str) -> int:
    """Asks as a visible page does, until the command exits. Gives the number of pictures."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(path: str, query: dict[str, object], method: str = "GET") -> bytes:
        with opener.open(
            urllib.request.Request(f"{address}{path}?{urllib.parse.urlencode(query)}", method=method)
        ) as r:
            return bytes(r.read())

    serials: set[int] = set()
    poll: dict[str, object] = {"page": 1, "visible": "true"}
    while True:
        status = json.loads(ask("status", poll))
        poll["after"] = status["version"]
        if status["picture"] and status["picture"]["serial"] not in serials:
            serials.add(status["picture"]["serial"])
            ask("picture.png", {"layer": "color", **status["display"]})
        if status["closing"]:
            ask("leave", {"page": 1}, "POST")
            return len(serials)


def measure(command: list[str], way: str) -> tuple[float, int]:
    """The seconds of rendering, pauses included, and the pictures that a page got."""
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder, "stats.json")
        files = ["--output", str(Path(folder, "out.exr")), "--stats", str(stats)]
        with subprocess.Popen([*command, *files, *WAYS[way]], stdout=subprocess.PIPE, text=True) as render:
            assert render.stdout
            pictures = watch(render.stdout.readline().split()[-1]) if "--view" in WAYS[way] else 0
            render.communicate()
        if render.returncode:
            raise SystemExit(f"{way}: exit status {render.returncode}")
        return json.loads(stats.read_text(encoding="utf-8"))["render_seconds"], pictures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("scene")
    parser.add_argument("flags", nargs="*", help="for `etendue render`, after --")
    parser.add_argument("--turns", type=int, default=5)
    arguments = parser.parse_intermixed_args()
    command = [arguments.binary, "render", arguments.scene, "--quiet", *arguments.flags]

    ways = list(WAYS)
    results: dict[str, list[tuple[float, int]]] = {way: [] for way in ways}
    for turn in range(arguments.turns):
        for way in ways[turn % len(ways) :] + ways[: turn % len(ways)]:
            results[way].append(measure(command, way))

    print("| Way | Median seconds | Over plain: median | Least | Most | Pictures |\n|---|---|---|---|---|---|")
    for way, runs in results.items():
        seconds, pictures = zip(*runs, strict=True)
        extra = [own / plain - 1 for own, (plain, _) in zip(seconds, results["plain"], strict=True)]
        shares = " | ".join(f"{share:+.1%}" for share in (statistics.median(extra), min(extra), max(extra)))
        print(f"| {way} | {statistics.median(seconds):.2f} | {shares} | {statistics.median(pictures):.0f} |")


if __name__ == "__main__":
    main()
