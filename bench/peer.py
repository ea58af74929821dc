"""Runs Mitsuba 3, which also reads the pictures. Its LLVM variant needs an LLVM library, such as Debian's libllvm19."""

import os
import time
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from pictures import Picture, Render

# Dr.Jit reads this when it is imported.
for library in Path("/usr/lib").glob("*/libLLVM*19*.so*"):
    os.environ.setdefault("DRJIT_LIBLLVM_PATH", str(library))

import drjit  # noqa: E402
import mitsuba  # noqa: E402

mitsuba.set_variant("scalar_rgb")
mitsuba.set_log_level(mitsuba.LogLevel.Error)

VARIANTS = {"cpu": ["llvm_ad_rgb", "scalar_rgb"], "cuda": ["cuda_ad_rgb"]}


def read_picture(path: Path) -> Picture:
    return np.array(mitsuba.Bitmap(str(path)), dtype=np.float64)[..., :3]


def load(scene: Path, variant: str, width: int, height: int, sampler: str) -> Any:
    """Loads the scene with its film and sampler replaced."""
    mitsuba.set_variant(variant)
    root = ElementTree.parse(scene).getroot()
    root.insert(0, ElementTree.Element("path", value=str(scene.parent)))
    sensor = root.find("sensor")
    assert sensor is not None, f"{scene} has no sensor"
    for old in sensor.findall("film") + sensor.findall("sampler"):
        sensor.remove(old)
    ElementTree.SubElement(sensor, "sampler", type=sampler)
    film = ElementTree.SubElement(sensor, "film", type="hdrfilm")
    ElementTree.SubElement(film, "integer", name="width", value=str(width))
    ElementTree.SubElement(film, "integer", name="height", value=str(height))
    ElementTree.SubElement(film, "rfilter", type="box")
    return mitsuba.load_string(ElementTree.tostring(root, encoding="unicode"))


def load_seconds(scene: Path, variant: str) -> float:
    """The time to read the scene and build its tree, without that of starting Mitsuba or of freeing the scene."""
    mitsuba.set_variant(variant)
    start = time.perf_counter()
    loaded = mitsuba.load_file(str(scene))
    seconds = time.perf_counter() - start
    del loaded
    return seconds


def render(scene: Any, spp: int, seed: int) -> Render:
    """A JIT variant is charged for its kernels' run time alone: not for tracing or compiling them."""
    sampler = scene.sensors()[0].sampler()
    sampler.set_sample_count(spp)
    spp = sampler.sample_count()
    with drjit.scoped_set_flag(drjit.JitFlag.KernelHistory):
        start = time.perf_counter()
        picture = np.array(mitsuba.render(scene, spp=spp, seed=seed), dtype=np.float64)[..., :3]
        seconds = time.perf_counter() - start
        kernels = sum(kernel["execution_time"] for kernel in drjit.kernel_history()) / 1000
    return Render(picture, spp, kernels or seconds)
