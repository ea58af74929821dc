"""The page of `etendue study`, in Chromium. Needs `chromium` on the PATH, and cargo to build the command."""

import base64
import csv
import io
import math
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

CRATE = Path(__file__).resolve().parents[2]
MARKUP = "</script><img src=x onerror=alert(1)> &amp; {study}"
SCENE = "<i>room & co.xml"


def study(etendue, folder, *arguments):
    """Runs a study, and moves its page away from all other files."""
    shutil.copy(CRATE / "tests/room.xml", folder / SCENE)
    subprocess.run([*etendue, "study", SCENE, "-o", "page.html", *arguments], cwd=folder, check=True)
    (folder / "alone").mkdir()
    with (folder / "page.csv").open(encoding="utf-8", newline="") as sheet:
        return (folder / "page.html").rename(folder / "alone/page.html"), list(csv.DictReader(sheet))


@pytest.fixture(scope="module")
def results(etendue, tmp_path_factory):
    variants = ["path", f'integrator.max_bounces=0 label="{MARKUP}"', "film.filter=box"]
    return study(etendue, tmp_path_factory.mktemp("study"), *variants, "--size", "96x64", "--spp", "32")


@pytest.fixture
def page(browser, results):
    """The open page. Any error, dialog or request for another file fails the test."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    faults = []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.endswith("/alone/page.html") or faults.append(request.url))
    page.goto(results[0].as_uri())
    yield page
    page.close()
    assert faults == []


def shown(locator):
    """What is on the screen, at the pictures' own size."""
    screenshot = Image.open(io.BytesIO(locator.screenshot())).convert("RGB")
    return np.array(screenshot.resize((96, 64), Image.Resampling.BOX), dtype=float)


def stored(image):
    png = base64.b64decode(image.get_attribute("src").split(",")[1])
    return np.array(Image.open(io.BytesIO(png)), dtype=float)


def assert_alike(a, b):
    assert np.abs(a - b).mean() < 4


def drag(page, locator, start, end):
    """Between two points that are given in fractions of the element."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    for (x, y), press in [(start, page.mouse.down), (end, page.mouse.up)]:
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        press()


def test_users_text_stays_text(page):
    expect(page.locator("h1")).to_have_text(SCENE)
    for place in ["#results", "#gallery", "#left", "#legend", "#plot"]:
        expect(page.locator(place)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(4 + 2)


def test_the_table_agrees_with_the_csv(page, results):
    finals = [row for row in results[1] if float(row["budget_share"]) == 1]
    for row, final in zip(page.locator("#results tbody tr").all(), finals, strict=True):
        numbers = [float(text) for text in row.locator("td").all_inner_texts()[1:7]]
        columns = ["spp", "seconds", "mse", "relative_mse", "psnr", "flip"]
        assert numbers == pytest.approx([float(final[column]) for column in columns], rel=0.01)


def test_each_layer_is_shown(page):
    views, seen = page.locator("#gallery .view"), []
    for layer in ["picture", "flip", "relative"]:
        page.select_option("#layer", layer)
        expect(page.locator("#scale")).to_be_visible(visible=layer != "picture")
        seen.append([shown(views.nth(index)).mean() for index in (0, 1)])
    # The second variant is nearly black, and so its error is the greater.
    assert [first > second for first, second in seen] == [True, False, False]
    assert seen[1] != seen[2]


def test_the_wipe_follows_its_divider(page):
    page.select_option("#left", "1")
    page.select_option("#right", "3")
    left, right = (stored(page.locator("#gallery img").nth(index)) for index in (1, 3))
    drag(page, page.locator("#wipe"), (0.5, 0.5), (0.25, 0.5))
    wipe = shown(page.locator("#wipe"))
    assert_alike(wipe[:, :21], left[:, :21])
    assert_alike(wipe[:, 27:], right[:, 27:])
    page.locator("#divider").press("ArrowRight")
    assert float(page.locator("#divider").get_attribute("aria-valuenow")) == pytest.approx(27, abs=0.5)


def test_all_pictures_zoom_and_move_together(page):
    views = page.locator("#gallery .view")
    reference = stored(views.nth(3).locator("img"))

    def assert_shows(left, top):
        part = reference[top : top + 16, left : left + 24]
        assert_alike(shown(views.nth(3)), part.repeat(4, axis=0).repeat(4, axis=1))

    views.first.dblclick()
    expect(page.locator("#factor")).to_have_text("4×")  # noqa: RUF001
    assert_shows(36, 24)
    drag(page, views.first, (0.75, 0.5), (0.25, 0.25))
    assert_shows(48, 28)
    page.locator("#zoom").fill("0")
    assert_alike(shown(views.nth(3)), reference)


@pytest.mark.parametrize("metric", ["relative_mse", "mse", "flip"])
def test_the_plot_is_logarithmic_on_both_axes(page, results, metric):
    page.select_option("#metric", metric)
    for attribute, column, anchor, sign in [("x", "seconds", "middle", 1), ("y", metric, "end", -1)]:
        places = [float(dot.get_attribute("c" + attribute)) for dot in page.locator("#plot circle").all()]
        logs = [math.log10(float(row[column])) for row in results[1]]
        slope, offset = np.polyfit(logs, places, 1)
        assert slope * sign > 0
        assert places == pytest.approx([slope * log + offset for log in logs], abs=0.01)
        ticks = page.locator(f"#plot text[text-anchor={anchor}]")
        ticks = [tick for tick in ticks.all() if tick.text_content()[0].isdigit()]
        assert len(ticks) >= 2
        for tick in ticks:
            expected = slope * math.log10(float(tick.text_content())) + offset
            assert float(tick.get_attribute(attribute)) == pytest.approx(expected, abs=5)


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_pictures_without_error_give_no_broken_numbers(etendue, page, tmp_path):
    path, _ = study(etendue, tmp_path, "path", "--set", "integrator.hide_emitters=true", "--max-bounces", "0")
    page.goto(path.as_uri())
    expect(page.locator("#plot")).to_have_text("Every picture equals the reference.")
    expect(page.locator("#results")).not_to_contain_text("NaN")
