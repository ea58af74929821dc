"""A real Slurm of one node on loopback, which runs as the user and leaves nothing behind."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

DAEMONS = f"{os.environ['PATH']}:/usr/sbin"
PATIENCE = 120

# A requeued job waits for `cred_expire`, and the scheduler's defaults leave seconds between one job and the next.
CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=5
SchedulerType=sched/builtin
SchedulerParameters=batch_sched_delay=0,sched_min_interval=1000,sched_interval=1
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=16
PartitionName=main Nodes=ALL Default=YES State=UP
PartitionName=other Nodes=ALL State=UP
"""


class Slurm:
    def __init__(self, configuration):
        self.environment = {**os.environ, "SLURM_CONF": str(configuration)}

    def __call__(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=True).stdout

    def queue(self, *options):
        return self("squeue", "--noheader", "--array", *options).splitlines()

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, "it did not happen"
            time.sleep(0.05)
        return result


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


@contextlib.contextmanager
def daemon(name, *options, environment):
    with subprocess.Popen([shutil.which(name, path=DAEMONS), *options], env=environment) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def slurm(lack):
    if not all(shutil.which(name, path=DAEMONS) for name in ("munged", "slurmctld", "slurmd", "sbatch")):
        lack("Slurm is not installed; .ci/run shows how")
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as daemons:
        folder, host = Path(name), socket.gethostname().split(".")[0]
        text = CONFIGURATION.format(folder=folder, host=host, user=getpass.getuser(), ports=free_ports())
        (folder / "slurm.conf").write_text(text)
        (folder / "spool").mkdir()
        (folder / "munge.key").touch(mode=0o600)
        (folder / "munge.key").write_bytes(os.urandom(1024))
        slurm = Slurm(folder / "slurm.conf")

        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        commands = [("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)]
        commands += [("slurmctld", "-D"), ("slurmd", "-D")]
        processes = []
        for command in commands:
            processes.append(daemons.enter_context(daemon(*command, environment=slurm.environment)))
            slurm.until(lambda: (folder / "munge.socket").exists() or processes[0].poll() is not None)

        def is_ready():
            assert all(process.poll() is None for process in processes), "a daemon has ended"
            return slurm("sinfo", "--noheader", "--format=%T").strip() == "idle"

        slurm.until(is_ready)
        try:
            yield slurm
        finally:
            slurm("scancel", f"--user={getpass.getuser()}")
            slurm.until(lambda: not slurm.queue())
