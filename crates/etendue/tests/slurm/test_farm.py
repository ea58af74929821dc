"""`etendue farm` on a real Slurm."""

import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOM = Path(__file__).parents[1] / "room.xml"
AWKWARD = 'it\'s "$HOME" `id` %j 5%% *\n#SBATCH --hold'
SMALL = ["--size=32x24", "--spp=8"]


class Desk:
    """A folder with the room in it, from which the command is run."""

    def __init__(self, folder, etendue, slurm):
        self.folder, self.etendue, self.slurm = folder, etendue, slurm
        folder.mkdir()
        shutil.copy(ROOM, folder / "-room.xml")

    def start(self, subcommand, *flags):
        command = [*self.etendue, subcommand, *flags, "--", "-room.xml"]
        # A user's own filter must not hide the jobs.
        environment = {**self.slurm.environment, "SQUEUE_PARTITION": "none"}
        return subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.PIPE, text=True)

    def finish(self, process, status=0):
        messages = process.communicate(timeout=300)[1]
        assert process.returncode == status, messages
        return messages

    def run(self, *arguments, status=0):
        return self.finish(self.start(*arguments), status)

    def log(self, name):
        path = self.folder / name
        return path.read_text() if path.exists() else ""

    def program(self, before):
        """The flag for a command that runs these lines of shell first."""
        path = self.folder / "program"
        path.write_text(f'#!/bin/sh\n{before}\nexec {shlex.join(map(str, self.etendue))} "$@"\n')
        path.chmod(0o755)
        return "--program=./program"

    def requeue(self, task):
        self.slurm("scontrol", "requeue", task)
        self.slurm.until(lambda: self.slurm.queue(f"--jobs={task}", "--format=%T") == ["PENDING"])


@pytest.fixture
def desk(request, tmp_path, etendue, slurm):
    yield Desk(tmp_path / getattr(request, "param", "desk"), etendue, slurm)
    slurm.until(lambda: not slurm.queue("--states=COMPLETING"))
    assert not slurm.queue(), "a job is left behind"


def submitted(messages):
    return re.findall(r"Submitted job (\d+)", messages)


@pytest.mark.parametrize("desk", [AWKWARD], indirect=True)
def test_a_requeued_task_resumes_and_the_picture_is_the_single_renders(desk, slurm, read_pfm):
    flags = ["--size=64x48", "--spp=4000", "--seed=7", "--set", "camera.fov=50"]
    farm = ["farm", *flags, "--shards=2", "-o", "a $b%a.pfm", "-p", "other", "--time-limit=9", "--cpus=2"]
    farm += ["--threads=1", "--account=lab", "--sbatch", "--comment=a 'b'", "--merge-sbatch=--cpus-per-task=1"]
    array, merge = submitted(desk.run(*farm, "--checkpoint-every=0.05", "--detach"))
    slurm.until((desk.folder / "a $b%a.farm/shard-1.checkpoint").exists)
    desk.requeue(f"{array}_1")
    assert slurm.queue(f"--jobs={array}_1", "--format=%P %l %C %a %k") == ["other 9:00 2 lab a 'b'"]
    assert slurm.queue(f"--jobs={merge}", "--format=%P %C %r") == ["other 1 Dependency"]

    assert "scancel" in desk.run(*farm, "--max-bounces=1", status=1)
    follower = desk.start(*farm)
    desk.run("render", *flags, "-o", "single.pfm")
    assert not submitted(desk.finish(follower))

    stopped, resumed = desk.log("a $b%a.farm/task-1.log").split("Resuming")
    assert "--resume goes on from it" in stopped
    assert int(re.search(r" at (\d+) spp", resumed)[1]) < 2000
    np.testing.assert_allclose(read_pfm(desk.folder / "a $b%a.pfm"), read_pfm(desk.folder / "single.pfm"), rtol=1e-5)
    assert (desk.folder / "a $b%a.farm/slurm.log").exists()
    assert "nothing left to do" in desk.run(*farm)


@pytest.mark.parametrize("desk", ["back\\slash %j"], indirect=True)
def test_a_failed_task_is_reported_and_a_second_run_finishes_what_is_missing(desk, read_pfm):
    breaks = desk.program('case "$*" in *--shard=1/3*) echo "error: no power"; exit 1; esac')
    farm = ["farm", *SMALL, "--shards=3", "-o", "out.pfm"]
    # The merge would wait for an hour.
    messages = desk.run(*farm, breaks, "--merge-sbatch=--begin=now+1hour", status=1)
    assert "task 1 did not finish shard 1 (FAILED)" in messages
    assert "task-1.log:\n    error: no power" in messages
    assert "2 of 3 shards finished" in messages
    assert not (desk.folder / "out.pfm").exists()

    assert "unfinished render" in desk.run(*farm, "--seed=1", status=1)
    assert "tasks 1 of 3" in desk.run(*farm)
    assert desk.log("out.farm/task-0.log").count("Starting") == 1
    desk.run("render", *SMALL, "-o", "single.pfm")
    np.testing.assert_allclose(read_pfm(desk.folder / "out.pfm"), read_pfm(desk.folder / "single.pfm"), rtol=1e-5)

    # An edited scene is another render, and no shard of the finished one is taken for it.
    with (desk.folder / "-room.xml").open("a") as scene:
        scene.write("\n")
    messages = desk.run(*farm, "--detach", "--sbatch=--hold")
    assert "tasks 0-2 of 3" in messages
    assert not list(desk.folder.glob("out.farm/shard-*"))

    follower = desk.start(*farm)
    assert "submitted already" in follower.stderr.readline()
    desk.slurm("scancel", submitted(messages)[0])
    assert desk.finish(follower, status=1).count("It never started") == 3


def test_an_animation_is_split_by_frame_and_a_requeued_task_skips_its_finished_frames(desk, slurm):
    flags = [*SMALL, "--frames=3..7", "--turntable"]
    waits = desk.program('case "$SLURM_RESTART_COUNT $*" in " "*--only-frame=5*) exec sleep 300; esac')
    farm = ["farm", *flags, "--shards=2", "-o", "farm#.pfm", waits]
    follower = desk.start(*farm)
    slurm.until(lambda: "Starting frame 5" in desk.log("farm3-7.farm/task-0.log"))
    follower.send_signal(signal.SIGINT)
    messages = desk.finish(follower, status=130)
    assert "the jobs go on" in messages
    desk.requeue(f"{submitted(messages)[0]}_0")
    desk.run("render", *flags, "-o", "single#.pfm")
    desk.run(*farm)

    assert re.findall(r"Starting frame (\d)", desk.log("farm3-7.farm/task-0.log")) == ["3", "5", "5", "7"]
    frames = [(desk.folder / f"farm{frame}.pfm").read_bytes() for frame in range(3, 8)]
    assert frames == [(desk.folder / f"single{frame}.pfm").read_bytes() for frame in range(3, 8)]
    assert len(set(frames)) == 5
    assert not list(desk.folder.glob("*.farm/*.checkpoint"))

    (desk.folder / "farm6.pfm").unlink()
    assert "tasks 1 of 2" in desk.run(*farm)
    assert re.findall(r"Starting frame (\d)", desk.log("farm3-7.farm/task-1.log")) == ["4", "6", "6"]


def test_tasks_whose_merge_slurm_refuses_are_cancelled(desk):
    messages = desk.run("farm", *SMALL, "--shards=2", "--sbatch=--hold", "--merge-sbatch=--partition=none", status=1)
    assert "nvalid partition" in messages
    assert f"Cancelled job {submitted(messages)[0]}" in messages


def test_the_merge_denoises(desk, oidn, read_pfm):
    desk.run("farm", *SMALL, "--denoise", "--shards=2", "-o", "farm.pfm")
    desk.run("render", *SMALL, "--denoise", "-o", "single.pfm")
    for tag in ("", "-raw"):
        farm, single = (read_pfm(desk.folder / f"{name}{tag}.pfm") for name in ("farm", "single"))
        np.testing.assert_allclose(farm, single, rtol=1e-3)
