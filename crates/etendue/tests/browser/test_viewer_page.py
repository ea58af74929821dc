"""The page of `etendue render --view`, in Chromium."""

import http.server
import re
import threading

import numpy as np
import pytest
from playwright.sync_api import expect
from viewing import ENDLESS, PATIENCE, decoded, drag, expect_shown, point_at, probed, saved, shown

SIZE = (48, 36)
HIDDEN = 'Object.defineProperty(document, "hidden", { value: true })'


def test_a_render_is_watched_stopped_and_kept(commands, tabs):
    scene = "<img src=x onerror=alert(1)> & é.xml"
    (commands.folder / "room.xml").rename(commands.folder / scene)
    flags = f"--view {ENDLESS} --aov normal,id --exposure 1 --tone-map agx -o out.png -o out.pfm -o out.exr"
    served = commands.serve(["render", scene, *flags.split()])
    page = tabs.open(served)
    expect(page.locator("h1")).to_have_text(scene)
    expect(page.locator("#picture")).to_be_visible()
    expect(page.locator("#noise")).to_have_text(re.compile(r"0\.\d+"))
    expect(page.locator("#left")).to_have_text(re.compile(r"\d+:\d\d:\d\d"))
    expect(page.locator("#spp")).not_to_have_text(page.locator("#spp").text_content())
    expect(page.locator("#controls")).to_be_hidden()

    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#about")).to_contain_text("has exited")
    assert served.process.wait(PATIENCE) == 130
    expect(page.locator("#phase")).to_have_text("Stopped")
    assert np.array_equal(shown(page), commands.png("out.png"))
    assert probed(page, (30, 20), SIZE) == pytest.approx(commands.pfm("out.pfm")[20, 30], rel=1e-4)
    name, png = saved(page, "Save PNG")
    assert name.endswith("& é.png") and np.array_equal(decoded(png), commands.png("out.png"))
    assert saved(page, "Save EXR")[1] == (commands.folder / "out.exr").read_bytes()

    expect(page.locator("#layer option")).to_have_text(["color", "normal", "id"])
    page.select_option("#layer", "normal")
    expect(page.locator("#legend")).to_be_visible()
    assert saved(page, "Save PNG")[0].endswith("-normal.png")
    assert probed(page, (24, 33), SIZE) == pytest.approx([0, 1, 0], abs=1e-3), "the floor faces up"
    assert shown(page)[33, 24] == pytest.approx([127.5, 255, 127.5], abs=0.6)


def test_a_hidden_page_asks_only_for_the_last_frame(commands, tabs):
    moving = "render room.xml --turntable=8 --frames 0..2 --time 1"
    served = commands.serve(f"{moving} --view -o frame#.png")
    asked = []
    tabs.context.on("request", lambda request: asked.append(request.url.removeprefix(served.url).split("?")[0]))
    page = tabs.open(served, HIDDEN)
    expect(page.locator("#about")).to_contain_text("has exited")
    assert served.process.wait(PATIENCE) == 0
    expect(page.locator("#phase")).to_have_text("Finished")
    assert np.array_equal(shown(page), commands.png("frame2.png"))
    assert (asked.count("status"), asked.count("picture.png")) == (2, 1)


def test_the_last_picture_is_the_denoised_one(commands, tabs, oidn):
    page = tabs.open(commands.serve(f"render room.xml --view {ENDLESS} --denoise -o out.png"))
    expect(page.locator("#picture")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#about")).to_contain_text("has exited")
    assert np.array_equal(shown(page), commands.png("out.png"))
    assert not np.array_equal(shown(page), commands.png("out-raw.png"))


def test_a_failure_and_a_killed_command_are_told(commands, tabs):
    (commands.folder / "gone").mkdir()
    served = commands.serve(f"render room.xml --view {ENDLESS} -o gone/out.png")
    page = tabs.open(served)
    expect(page.locator("#picture")).to_be_visible()
    (commands.folder / "gone").rename(commands.folder / "elsewhere")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#phase")).to_have_text("Failed")
    expect(page.locator("#errors")).to_contain_text("cannot write gone/out.png")
    expect(page.get_by_role("button", name="Save EXR")).to_be_enabled()

    served = commands.serve(f"render room.xml --view {ENDLESS} -o out.png")
    page = tabs.open(served)
    expect(page.locator("#picture")).to_be_visible()
    served.process.kill()
    expect(page.locator("#phase")).to_have_text("Disconnected")
    expect(page.locator("#stop")).to_be_disabled()


def test_exposure_and_tone_maps_are_those_of_files(commands, tabs):
    page = tabs.open(commands.serve("view room.xml"))
    expect(page.locator("#phase")).to_have_text("Finished")
    for tone_map, stops in [("agx", "1.5"), ("neutral", "2"), ("srgb", "-1")]:
        commands.run(f"render room.xml --tone-map {tone_map} --exposure {stops} -o out.png")
        page.select_option("#tone-map", tone_map)
        page.fill("#exposure-slider" if tone_map == "agx" else "#exposure", stops)
        expect_shown(page, commands.png("out.png"))


def test_zooming_and_panning_keep_track_of_pixels(commands, tabs):
    commands.run("render room.xml -o out.pfm")
    page = tabs.open(commands.serve("view room.xml"))
    expect(page.locator("#phase")).to_have_text("Finished")
    expect(page.locator("#picture")).to_be_visible()
    page.select_option("#tool", "picture")
    box = page.locator("#picture").bounding_box
    fitted = box()
    point_at(page, (10, 20), SIZE)
    page.mouse.wheel(0, -200)
    expect(page.locator("#actual")).to_have_text(f"{round(200 * fitted['width'] / 48)}%")
    expect(page.locator("#probe")).to_contain_text("10, 20")
    zoomed = box()
    drag(page, -60, 30)
    assert [box()["x"] - zoomed["x"], box()["y"] - zoomed["y"]] == pytest.approx([-60, 30], abs=0.1)
    assert probed(page, (12, 21), SIZE) == pytest.approx(commands.pfm("out.pfm")[21, 12], rel=1e-4)
    page.keyboard.press("1")
    assert box()["width"] == pytest.approx(48)
    page.get_by_role("button", name="Fit").click()
    assert box() == fitted

    page.set_viewport_size({"width": 340, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_another_page_can_neither_read_nor_frame_nor_stop_it(commands, tabs):
    """Even if it knew the token."""

    class Blank(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    served = commands.serve(f"render room.xml --view {ENDLESS} -o out.png")
    served.until(lambda status: status["picture"])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Blank) as other:
        threading.Thread(target=other.serve_forever, args=[0.05], daemon=True).start()
        page = tabs.context.new_page()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    attempts = """async (url) => {
        const embed = (tag, src) => new Promise((resolve) => {
            const handlers = { onload: () => resolve(true), onerror: () => resolve(false) };
            document.body.append(Object.assign(document.createElement(tag), { src, ...handlers }));
        });
        await fetch(url + "stop", { method: "POST", mode: "no-cors" }).catch(() => {});
        await embed("iframe", url);
        const read = await fetch(url + "values?layer=color").then(() => true, () => false);
        return [read, await embed("img", url + "picture.png?layer=color&exposure=0&tone_map=srgb")];
    }"""
    assert page.evaluate(attempts, served.url) == [False, False]
    assert page.frames[1].url.startswith("chrome-error:")
    spp = served.until(bool)["tally"]["spp"]
    assert served.until(lambda status: status["tally"]["spp"] > spp + 100 or status["closing"])["phase"] == "rendering"
