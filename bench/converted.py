"""Converts each scene of a suite to the native format, and writes a suite.toml for the results.

bench/check.py can then check the converted scenes against the same expectations. With --compare, each is also
rendered small at one sample a pixel, and must give exactly the pixels of its source.
"""

import json
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

from suite import Failure, argument_parser, read_entries


def run(etendue: Path, *arguments: str | Path) -> None:
    done = subprocess.run([etendue, *arguments], capture_output=True, check=False)
    if done.returncode:
        raise Failure(f"exit {done.returncode}: {done.stderr.decode(errors='replace').strip()}")


def pixels(etendue: Path, scene: Path, picture: Path, flags: list[str]) -> bytes:
    run(etendue, "render", scene, "-o", picture, "--size", "64x48", "--spp", "1", *flags)
    content = picture.read_bytes()
    picture.unlink()
    return content


def as_toml(name: str, table: dict[str, Any]) -> str:
    """JSON's strings, numbers and lists are TOML's too."""
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]
    return "\n".join([f"[{json.dumps(name, ensure_ascii=False)}]", *lines, ""])


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder for the converted suite")
    parser.add_argument("--compare", action="store_true", help="require the same pixels as the source's")
    options = parser.parse_intermixed_args()
    options.output.mkdir(parents=True, exist_ok=True)
    if options.output.samefile(options.suite):
        parser.error("the output would replace the suite's own suite.toml")
    tables = tomllib.loads((options.suite / "suite.toml").read_text(encoding="utf-8-sig"))
    flags = ["--device", options.device, *options.flags]
    converted, failed = [], 0
    for entry in read_entries(options.suite, options.names):
        if entry.error:
            continue
        scene, picture = options.output / f"{entry.name}.toml", options.output / f"{entry.name}.pfm"
        # Mitsuba cannot race on a native scene. What the scene is compared with stays where it is.
        table = tables[entry.name] | {"file": scene.name, "race": False}
        table |= {key: str(options.suite / table[key]) for key in ("reference", "same_as") if key in table}
        converted.append(as_toml(entry.name, table))
        try:
            run(options.etendue, "convert", entry.scene, scene, "--force")
            if options.compare:
                source, result = (pixels(options.etendue, path, picture, flags) for path in (entry.scene, scene))
                if source != result:
                    raise Failure("the pixels differ")
            print(f"ok    {entry.name}", flush=True)
        except Failure as failure:
            print(f"FAIL  {entry.name}: {failure}", flush=True)
            failed += 1
    (options.output / "suite.toml").write_text("\n".join(converted), encoding="utf-8")
    print(f"{len(converted) - failed} converted, {failed} failed")
    return int(failed > 0 or not converted)


if __name__ == "__main__":
    sys.exit(main())
