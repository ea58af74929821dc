"""Times a job through the command, the Rust library and the Python package, all of one build."""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from waits.job import Job

ROOT = Path(__file__).resolve().parents[2]
NAMES = ("command", "Rust", "Python")
QUICK_SECONDS, QUICK_TRIES = 0.1, 2


@dataclass
class Cost:
    seconds: float
    cores: float
    steps: dict[str, float]
    megabytes: float


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def flags_of(job: Job) -> list[str]:
    match job.verb:
        case "render":
            keys = [f"--set={key}={json.dumps(value)}" for key, value in job.keys.items()]
            return ["render", *job.inputs, "-o", job.output, "--device=cpu", *keys]
        case "convert":
            return ["convert", *job.inputs, job.output]
        case "compare":
            return ["compare", *job.inputs]
        case "fractal":
            return ["fractal", "mandelbrot", "--size={}x{}".format(*job.size), "-o", job.output]
        case _:
            return [job.verb, *job.inputs, "-o", job.output]


class Interfaces:
    def __init__(self, built: Path, scratch: Path, tries: int, counts_cpu_time: bool) -> None:
        self.built, self.scratch, self.tries, self.counts_cpu_time = built, scratch, tries, counts_cpu_time
        package = shutil.copytree(ROOT / "python/etendue", scratch / "etendue", ignore=shutil.ignore_patterns("*.so"))
        (package / "_native.abi3.so").symlink_to(built / "libetendue_python.so")
        self.environment = os.environ | {"PYTHONPATH": f"{scratch}{os.pathsep}{ROOT / 'bench'}"}

    def command(self, folder: Path, flags: Sequence[str]) -> None:
        """For making inputs."""
        self._run([self.built / "etendue", "--quiet", *flags], folder)

    def measure(self, job: Job) -> dict[str, Cost]:
        """The quickest try of each interface that can do the job. They take turns."""
        text = json.dumps(asdict(job))
        programs: dict[str, list[str | Path]] = {"Rust": [self.built / "etendue-bench", "job", text]}
        if job.verb != "move":
            programs["command"] = [self.built / "etendue", "--quiet", *flags_of(job)]
        if job.verb not in ("compare", "fractal"):
            programs["Python"] = [sys.executable, "-m", "waits.in_python", text]

        turns = [{name: self._time(name, program) for name, program in programs.items()}]
        is_quick = turns[0]["Rust"].seconds < QUICK_SECONDS
        for _ in range(1, max(self.tries, QUICK_TRIES if is_quick else 1)):
            turns.append({name: self._time(name, program) for name, program in programs.items()})
        return {name: min((turn[name] for turn in turns), key=lambda cost: cost.seconds) for name in programs}

    def _time(self, name: str, program: Sequence[str | Path]) -> Cost:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            start, cpu_start = time.perf_counter(), children_cpu_seconds()
            printed = self._run(program, Path(folder))
            wall, cpu = time.perf_counter() - start, children_cpu_seconds() - cpu_start
        told: dict[str, Any] = {"seconds": wall, "cores": cpu / wall, "steps": {}}
        told |= {} if name == "command" else json.loads(printed)
        factor = told["cores"] if self.counts_cpu_time else 1
        steps = {step: factor * seconds for step, seconds in told["steps"].items()}
        return Cost(factor * told["seconds"], told["cores"], steps, (told.get("peak_bytes") or 0) / 1e6)

    def _run(self, program: Sequence[str | Path], folder: Path) -> str:
        done = subprocess.run(program, cwd=folder, env=self.environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"{' '.join(map(str, program))} failed:\n{done.stderr}")
        return done.stdout
