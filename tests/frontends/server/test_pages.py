import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from samples import tiny_settings
from serving import serving

from python_agent.jobs.ratings.store import Store
from python_agent.learning.runs.folder import RunFolder

MARKUP = '<img src=x onerror="document.title=1"> & é?#%'


@pytest.fixture(scope="module")
def page():
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])
        opened, errors, requests = browser.new_page(), [], []
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("request", lambda request: requests.append(request.url))
        yield opened
        browser.close()
    assert not errors
    assert all(address.startswith("http://127.0.0.1:") for address in requests)


def press(page, key):
    page.keyboard.press(key)
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def pixels(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), int)


@pytest.mark.slow
def test_levels_are_turned_compared_scored_and_undone_by_keyboard(page, tmp_path, some_levels):
    folder = tmp_path / MARKUP
    folder.mkdir()
    for number in (1, 2, 3):
        shutil.copy(some_levels / f"level_00{number}.level", folder / f"{MARKUP} v1.{number}.level")
    with serving("rate", folder, "--rater", MARKUP) as server:
        page.goto(str(server.base_url))
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
        names, canvas = page.locator("h2").all_inner_texts(), page.locator("canvas").first
        before = pixels(canvas)
        page.mouse.move(200, 250)
        page.mouse.down()
        page.mouse.move(320, 250)
        page.mouse.up()
        assert (abs(pixels(canvas) - before).sum(2) > 30).mean() > 0.1
        assert page.locator("svg rect").count() >= 10

        press(page, "n")
        page.keyboard.type(MARKUP)
        press(page, "Enter")
        press(page, "ArrowLeft")
        page.reload()
        expect(page.locator("#rated")).to_have_text("1")
        press(page, "u")
        assert (page.locator("h2").all_inner_texts(), page.input_value("#note")) == (names, MARKUP)
        for key in ("ArrowRight", "m", "4"):
            press(page, key)
        page.click("#fit")
        expect(page.locator("#message")).to_contain_text("2 ratings are too few")
        assert (page.inner_text("h1"), page.locator("img").count()) == (MARKUP, 0)

    rows = [(row["rater"], row["better"], row["score"], row["note"]) for row in Store(folder).rows()]
    assert rows == [(MARKUP, "other", None, MARKUP), (MARKUP, None, 4, "")]


@pytest.mark.slow
def test_the_front_page_takes_a_brief_and_shows_the_gallery_and_live_curves(page, tmp_path):
    with (
        RunFolder(tmp_path / "runs" / MARKUP, tiny_settings(), "designer") as run,
        serving("serve", "--workspace", tmp_path) as server,
    ):
        page.goto(str(server.base_url))
        page.fill("[name=count]", "2")
        page.fill("[name=width]", "12")
        page.select_option("[name=theme]", "desert")
        page.click("text=Generate")
        expect(page.locator("#jobs")).to_contain_text("done")
        expect(page.locator("#gallery img").nth(1)).to_have_js_property("naturalWidth", 400)
        level = json.loads(
            server.get(page.locator("#gallery a", has_text="json").first.get_attribute("href")).text
        )
        assert (level["size"], level["theme"]) == ([12, 10], "desert")

        for episodes, earned in ((8, 0.25), (16, 0.5), (24, 0.75)):
            run.record("ppo", episodes, {"return": earned})
        expect(page.locator("#runs")).to_contain_text("Return: 0.750 (0.25 to 0.75)")
        assert (page.inner_text("#runs b"), page.title()) == (MARKUP, "Towerforge")
        page.click("text=Rate these")
        expect(page.locator("#answers button")).to_have_count(3)
