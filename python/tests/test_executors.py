"""Shards and frames on threads, on processes, and on a Dask cluster."""

import multiprocessing
import os
import shutil
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from types import SimpleNamespace

import distributed
import numpy as np
import pytest

import etendue


@pytest.fixture
def scene(root):
    """Partly from files that are gone, and partly from arrays."""
    shutil.copytree(root / "scenes", "scenes")
    scene = etendue.load("scenes/knot.toml", size=(24, 16))
    shutil.rmtree("scenes")
    random = np.random.default_rng(1)
    mesh = {"positions": random.normal(size=(9, 3)), "triangles": np.arange(9).reshape(3, 3)}
    moves = [{"frame": 0}, {"frame": 3, "transform": {"rotate_y": 90}}]
    scene.objects.append({"mesh": mesh, "emission": random.random((4, 4, 3)), "keyframes": moves})
    return scene


def processes(method):
    return lambda: ProcessPoolExecutor(2, multiprocessing.get_context(method))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("pool", [lambda: ThreadPoolExecutor(2), processes("fork"), processes("spawn")])
def test_shards_and_frames_are_those_of_one_process(scene, pool):
    keywords = {"spp": 10, "seed": 3, "aov": "albedo", "device": "cpu", "threads": 1}
    whole, frames = etendue.render(scene, **keywords), list(etendue.render(scene, frames=[2, 0, 1.5], **keywords))
    with pool() as executor:
        merged = etendue.render(scene, executor=executor, shards=3, **keywords)
        spread = list(etendue.render(scene, executor=executor, frames=[2, 0, 1.5], **keywords))
        assert etendue.render(scene, executor=executor, spp=2, shards=5, device="cpu").spp == 2
        scene.media["fog"], scene.atmosphere = {}, "fog"
        with pytest.raises(etendue.SceneError, match="cannot draw"):
            etendue.render(scene, executor=executor, integrator="sppm")
    assert (merged.spp, merged.interrupted) == (10, False)
    assert np.allclose(merged, whole, rtol=1e-5)
    assert np.allclose(merged.layers["albedo"], whole.layers["albedo"], rtol=1e-5)
    assert [image.frame for image in spread] == [2, 0, 1.5]
    assert np.array_equal(spread, frames)
    assert not np.array_equal(frames[0], frames[1])


def test_cancelling_returns_the_shards_that_are_in(cornell):
    with ThreadPoolExecutor(1) as executor:
        image = etendue.render(cornell, spp=50_000, executor=executor, shards=500, callback=etendue.Progress.cancel)
    assert (image.interrupted, image.spp) == (True, 100)
    assert np.allclose(image, etendue.render(cornell, spp=100), rtol=1e-5)


def test_a_dask_cluster_outlives_a_worker(scene, tmp_path):
    def work_and_die_once(work, scene, job):
        film = work(scene, job)
        if job.goal["shard"] == "3/6" and not (tmp_path / "killed").exists():
            (tmp_path / "killed").write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return film

    keywords = {"spp": 12, "device": "cpu", "threads": 1}
    layout = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**layout) as cluster, distributed.Client(cluster) as client:
        workers = client.run(os.getpid).values()
        frames = list(etendue.render(scene, executor=client, frames=range(2), **keywords))
        executor = SimpleNamespace(submit=lambda *task: client.get_executor().submit(work_and_die_once, *task))
        image = etendue.render(scene, executor=executor, shards=6, **keywords)
    assert int((tmp_path / "killed").read_text()) in workers
    assert (image.spp, image.interrupted) == (12, False)
    assert np.allclose(image, etendue.render(scene, **keywords), rtol=1e-5)
    assert np.array_equal(frames, list(etendue.render(scene, frames=range(2), **keywords)))
