"""Images, watching, stopping and resuming."""

import gc
import io
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import etendue


def test_arrays_share_an_images_memory_and_outlive_it():
    camera, film = {"type": "orthographic", "view_size": 2}, {"width": 4, "height": 2, "filter": "box"}
    lamp = {"rectangle": {}, "emission": (1, 2, 3), "transform": {"translate": (-1, 1, 0)}}
    image = etendue.render({"camera": camera, "film": film, "objects": [lamp]}, spp=2, alpha=True, aov="depth,normal")
    pixels, alpha, layers = np.asarray(image), image.alpha, image.layers
    assert np.shares_memory(pixels, np.asarray(image._picture.pixels))
    assert not np.shares_memory(pixels, np.array(image))
    shown = PIL.Image.open(io.BytesIO(image._repr_png_()))
    assert (shown.size, shown.getpixel((0, 0))) == ((4, 2), (255, 255, 255, 255))
    del image
    gc.collect()
    covered = np.array([[1, 1, 0, 0], [0, 0, 0, 0]])
    assert np.allclose(alpha, covered)
    assert np.allclose(pixels, np.multiply.outer(covered, (1, 2, 3)))
    assert np.allclose(layers["depth"], 5 * covered)
    assert np.allclose(layers["normal"][..., 2], covered)


def test_exposure_can_be_chosen_when_saving(cornell):
    image = etendue.render(cornell, spp=2)
    brighter = etendue.render(cornell, spp=2, exposure=2, tone_map="agx")
    found, expected = image.encode(exposure=2, tone_map="agx"), brighter.encode()
    assert np.array_equal(*(PIL.Image.open(io.BytesIO(file)) for file in (found, expected)))
    with pytest.raises(etendue.UsageError, match="tone_map"):
        image.encode(tone_map="vivid")
    with pytest.raises(etendue.UsageError, match="must end in"):
        image.save("picture.txt")
    with pytest.raises(FileNotFoundError):
        image.save("nowhere/picture.png")


def test_a_callback_sees_the_picture_converge_and_cancels(cornell):
    seen = []

    def watch(progress):
        assert threading.current_thread() is threading.main_thread()
        if progress.image:
            # It may use the library, and this very scene.
            seen.append((progress.image.spp, progress.image.encode("pfm"), cornell.intersect((0, 1, 0), (0, 1, 0)).hit))
        if len(seen) == 3:
            progress.cancel()

    image = etendue.render(cornell, spp=10**9, callback=watch, threads=1)
    assert image.interrupted
    assert 0 < seen[0][0] <= seen[2][0] <= image.spp
    assert len({picture for _, picture, _ in seen}) == 3


def test_previews_do_not_change_the_picture(cornell):
    previews = []
    watched = etendue.render(cornell, spp=1024, threads=1, callback=previews.append, update_every=1e-3)
    assert any(progress.image for progress in previews)
    assert np.array_equal(watched, etendue.render(cornell, spp=1024))


def test_an_error_in_a_callback_stops_the_render(cornell):
    with pytest.raises(ZeroDivisionError):
        etendue.render(cornell, spp=10**9, callback=lambda _: 1 / 0)
    assert etendue.render(cornell, spp=1).spp == 1


def test_ctrl_c_keeps_the_work(cornell):
    """The signal comes from another thread of Python, which could not run if the render held the GIL."""

    def interrupt():
        while not Path("work").exists():
            os.sched_yield()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        etendue.render(cornell, spp=10**9, checkpoint="work", checkpoint_every=0.01, device="cpu")
    assert caught.value.image.interrupted
    assert np.array_equal(etendue.merge(["work"]), caught.value.image)
    spp = 2 ** (caught.value.image.spp.bit_length() + 1)
    resumed = etendue.render(cornell, spp=spp, checkpoint="work", resume=True, device="cpu")
    assert np.array_equal(resumed, etendue.render(cornell, spp=spp, device="cpu"))


def test_ctrl_c_does_not_wait_for_a_build():
    random = np.random.default_rng(1)
    positions = (random.random((100_000, 1, 3)) + random.random((100_000, 3, 3)) / 100).reshape(-1, 3)
    scene = etendue.Scene(objects=[{"mesh": {"positions": positions, "triangles": np.arange(300_000).reshape(-1, 3)}}])

    def interrupt_the_build(_, frame):
        if "renderer" in frame.f_locals and frame.f_locals["renderer"].is_spoilt():
            raise KeyboardInterrupt

    earlier = signal.signal(signal.SIGALRM, interrupt_the_build)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            etendue.render(scene, size=(2, 2), spp=1, threads=1)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
    assert not hasattr(caught.value, "image")
    scene.objects = [{"sphere": {}}]
    assert scene.intersect((0, 0, 3), (0, 0, -1)).distance == pytest.approx(2)


def test_progress_is_shown_and_wiped(cornell, capsys):
    etendue.render(cornell, time=0.2)
    assert capsys.readouterr().err == ""
    etendue.render(cornell, spp=10**9, progress=True, callback=etendue.Progress.cancel)
    _, line, blanks, rest = capsys.readouterr().err.split("\r")
    assert (line.startswith("Rendering ["), blanks, rest) == (True, " " * len(line), "")


def test_checkpoints_follow_edits(cornell):
    etendue.render(cornell, spp=2, checkpoint="work")
    with pytest.raises(etendue.CheckpointError, match="earlier render"):
        etendue.render(cornell, spp=2, checkpoint="work")
    for key, value in [("camera.fov", 20), ("materials.red.color", 0.1), ("objects.0.transform", None)]:
        cornell.set(key, value)
        with pytest.raises(etendue.CheckpointError, match=key.split(".")[0]):
            etendue.render(cornell, spp=4, checkpoint="work", resume=True)
        etendue.render(cornell.to_dict(), spp=2, checkpoint="work", restart=True)
        assert etendue.render(cornell, spp=4, checkpoint="work", resume=True).spp == 4
    Path("work").write_bytes(Path("work").read_bytes()[:-9])
    with pytest.raises(etendue.CheckpointError, match="damaged"):
        etendue.render(cornell, checkpoint="work", resume=True)


def test_shards_merge_from_images_and_files(cornell):
    first = pickle.loads(pickle.dumps(etendue.render(cornell, spp=7, shard=(0, 3))))
    etendue.render(cornell, spp=7, shard="1/3", checkpoint="second")
    etendue.render(cornell, spp=7, shard=[2, 3]).save_checkpoint("third")
    assert np.allclose(etendue.merge(["third", first, Path("second")]), etendue.render(cornell, spp=7), rtol=1e-5)
    for shards, message in [([first, "third"], "missing: 1/3"), ([first, first], "twice"), ([], "no shards")]:
        with pytest.raises(etendue.CheckpointError, match=message):
            etendue.merge(shards)


def test_a_noise_level_outlasts_the_scenes_sample_count(cornell):
    cornell.sampler.spp = 1
    image = etendue.render(cornell, noise=0.3)
    assert (image.spp > 1, image.noise <= 0.3, image.interrupted) == (True, True, False)


def test_denoising_gives_the_commands_picture(cornell, cornell_file, command):
    try:
        image = etendue.render(cornell, spp=4, denoise=True)
    except etendue.DenoiseError as absent:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(absent))
    assert command("render", cornell_file, "--size=24x16", "--spp=4", "--denoise", "-o", "clean.pfm").returncode == 0
    assert image.encode("pfm") == Path("clean.pfm").read_bytes() != image.raw.encode("pfm")
    assert np.array_equal(image.raw, etendue.render(cornell, spp=4))
    assert np.array_equal(pickle.loads(pickle.dumps(image)), image)


def test_threads_can_share_a_scene(cornell):
    def render(seed):
        return np.asarray(etendue.render(cornell, spp=8, seed=seed))

    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(render, range(12))), list(map(render, range(12))))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_go_on_with_a_scene(cornell):
    expected = etendue.render(cornell, spp=2, device="cpu").encode("exr")
    if (child := os.fork()) == 0:
        try:
            signal.alarm(60)
            os._exit(etendue.render(cornell, spp=2, device="cpu").encode("exr") != expected)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"spp": 0}, "spp"),
        ({"spp": 1.5}, "spp"),
        ({"spp": 2**70}, "spp"),
        ({"time": float("nan")}, "time"),
        ({"spp": 1, "time": 1}, "cannot be used with"),
        ({"threads": -1}, "threads"),
        ({"device": "tpu"}, "device"),
        ({"size": 64}, "size"),
        ({"size": (0, 4)}, "width"),
        ({"size": (60_000, 60_000)}, "limit"),
        ({"crop": (20, 0, 20, 1)}, "crop"),
        ({"seed": -1}, "seed"),
        ({"integrator": "bpdt"}, "bdpt"),
        ({"set": ["camera.fov=3"]}, "set"),
        ({"set": {"": 1}}, "no key"),
        ({"aov": "dpeth"}, "depth"),
        ({"shard": (2, 2)}, "shard"),
        ({"shard": (0, 2), "time": 1}, "sample count"),
        ({"resume": True}, "needs `checkpoint`"),
        ({"frames": 3}, "frames"),
        ({"frames": range(10**12)}, "limit"),
        ({"executor": 4}, "executor"),
        ({"callback": 4}, "callback"),
    ],
    ids=str,
)
def test_bad_keywords_are_refused(cornell, keywords, message):
    with pytest.raises((etendue.UsageError, etendue.SceneError), match=message):
        etendue.render(cornell, **keywords)


def test_a_misspelt_keyword_gets_a_hint(cornell):
    with pytest.raises(TypeError, match="'max_bounces'"):
        etendue.render(cornell, max_bounce=1)


def test_a_missing_gpu_is_told(cornell):
    cpu, *gpus = etendue.devices()
    assert cpu.usable
    if not any(gpu.usable for gpu in gpus):
        with pytest.raises(etendue.DeviceError, match="cannot render on a GPU"):
            etendue.render(cornell, device="cuda")
