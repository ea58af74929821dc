"""Builds the Blender extension for this system: a zip of the add-on and the wheel of the Python package."""

import argparse
import json
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "blender" / "etendue_blender"
MANIFEST = "blender_manifest.toml"
# Blender's names for what a wheel's platform tag says.
SYSTEMS = {"linux": "linux", "macosx": "macos", "win": "windows"}
PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def make_wheel(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


def platform(wheel: Path) -> str:
    tag = wheel.stem.rpartition("-")[2]
    parts = [next((name for word, name in names.items() if word in tag), "") for names in (SYSTEMS, PROCESSORS)]
    if not all(parts):
        raise SystemExit(f"{wheel}: Blender does not run on the platform `{tag}`")
    return "-".join(parts)


def pack(wheel: Path, folder: Path) -> Path:
    manifest = (SOURCE / MANIFEST).read_text("utf-8")
    added = {"wheels": [f"./wheels/{wheel.name}"], "platforms": [platform(wheel)]}
    path = folder / f"etendue-{tomllib.loads(manifest)['version']}-{platform(wheel)}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with ZipFile(path, "w", strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, manifest + "".join(f"{key} = {json.dumps(each)}\n" for key, each in added.items()))
        archive.write(wheel, f"wheels/{wheel.name}")
        for file in sorted(SOURCE.rglob("*.py")):
            archive.write(file, file.relative_to(SOURCE), ZIP_DEFLATED)
        for file in sorted(ROOT.glob("LICENSE-*")):
            archive.write(file, file.name, ZIP_DEFLATED)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheel", type=Path, help="bundle this wheel, which may be for another system")
    parser.add_argument("--output", type=Path, default=ROOT / "target" / "blender", help="the folder for the zip")
    options = parser.parse_args()
    if options.wheel and not options.wheel.is_file():
        parser.error(f"{options.wheel} is not a file")
    with TemporaryDirectory() as folder:
        print(pack(options.wheel or make_wheel(Path(folder)), options.output))


if __name__ == "__main__":
    main()
