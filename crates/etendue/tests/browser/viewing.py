"""Runs commands that serve the viewer, and reads their pages."""

import http.client
import io
import json
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import expect

# Only there to turn a hang into a failure.
PATIENCE = 60
ENDLESS = "--spp 1000000000"
expect.set_options(timeout=1000 * PATIENCE)


class Commands:
    """A folder that holds room.xml."""

    def __init__(self, etendue, folder, read_pfm):
        self.etendue, self.folder, self.read_pfm, self.processes = etendue, folder, read_pfm, []
        shutil.copy(Path(__file__).parents[1] / "room.xml", folder)

    def run(self, arguments, check=True):
        command = [*self.etendue, *arguments.split()]
        return subprocess.run(command, cwd=self.folder, check=check, capture_output=True, text=True, timeout=PATIENCE)

    def start(self, arguments, **options):
        words = arguments.split() if isinstance(arguments, str) else arguments
        options = {"stdout": subprocess.PIPE, "text": True, **options}
        self.processes.append(subprocess.Popen([*self.etendue, *words, "--threads", "1"], cwd=self.folder, **options))
        return self.processes[-1]

    def serve(self, arguments):
        return Served(self.start(arguments))

    def png(self, name):
        return np.array(Image.open(self.folder / name))

    def pfm(self, name):
        return self.read_pfm(self.folder / name)

    def close(self):
        for process in self.processes:
            process.kill()
            process.communicate()


class Served:
    def __init__(self, process):
        self.process, self.url = process, process.stdout.readline().removeprefix("Viewer: ").strip()
        self.port, self.root = urlsplit(self.url).port, urlsplit(self.url).path

    def ask(self, path, method="GET", **headers):
        """The response, with its `body`. A path that does not start with a slash follows the token."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path if path.startswith("/") else self.root + path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def order(self, path):
        assert self.ask(path, "POST").status == 200

    def until(self, holds, visible=True):
        """Polls as a page does. One that is hidden is told only of the end, unless it says that it knows nothing."""
        after, end = "", time.monotonic() + PATIENCE
        while not holds(status := json.loads(self.ask(f"status?page=1&visible={json.dumps(visible)}{after}").body)):
            assert time.monotonic() < end, status
            after = f"&after={status['version']}" if visible else ""
        return status

    def finished(self, serial=-1):
        """The status of `etendue view` once it has finished a picture later than this one."""
        return self.until(lambda status: status["phase"] == "finished" and status["picture"]["serial"] > serial)

    def values(self, layer="color"):
        width, height = self.until(lambda status: status["picture"])["picture"]["size"]
        return np.frombuffer(self.ask(f"values?layer={layer}").body, "<f4").reshape(height, width, -1)

    def redrawn(self, change):
        """The linear picture that follows a change."""
        serial = self.finished()["picture"]["serial"]
        change()
        self.finished(serial)
        return self.values()

    def end(self):
        self.order("leave?page=1")
        return self.process.wait(PATIENCE)


class Tabs:
    def __init__(self, browser):
        permissions = ["clipboard-read", "clipboard-write"]
        self.context = browser.new_context(viewport={"width": 1100, "height": 700}, permissions=permissions)
        self.faults = []

    def open(self, served, script=""):
        page = self.context.new_page()
        page.add_init_script(script)
        page.on("pageerror", self.faults.append)
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda said: said.text.startswith("Failed to load") or self.faults.append(said.text))
        page.goto(served.url)
        return page


def shown(page):
    """The pixels of the page's picture."""
    rows = page.locator("#picture").evaluate("""async (image) => {
        if (!image.complete) await new Promise((resolve) => image.addEventListener("load", resolve));
        const { naturalWidth: width, naturalHeight: height } = image;
        const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
        canvas.drawImage(image, 0, 0);
        return Array.from({ length: height }, (_, y) => canvas.getImageData(0, y, width, 1).data.join(" "));
    }""")
    return np.array([row.split() for row in rows], dtype=int).reshape(len(rows), -1, 4)[..., :3]


def expect_shown(page, pixels):
    end = time.monotonic() + PATIENCE
    while not np.array_equal(shown(page), pixels):
        assert time.monotonic() < end, "the page shows another picture"
        page.wait_for_timeout(50)


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def decoded(png):
    return np.array(Image.open(io.BytesIO(png)))


def point_at(page, pixel, size):
    box = page.locator("#picture").bounding_box()
    x, y = ((at + 0.5) / side for at, side in zip(pixel, size, strict=True))
    page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])


def probed(page, pixel, size):
    """The values that the page gives for a pixel."""
    point_at(page, pixel, size)
    expect(page.locator("#probe")).to_contain_text(f"{pixel[0]}, {pixel[1]}")
    return [float(word) for word in page.locator("#probe").text_content().split()[3::2]]


def drag(page, x, y, button="left"):
    page.mouse.move(400, 350)
    page.mouse.down(button=button)
    page.mouse.move(400 + x, 350 + y, steps=4)
    page.mouse.up(button=button)
