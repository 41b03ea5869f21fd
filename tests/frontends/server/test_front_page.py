import io
import json
import shutil
import zipfile

import numpy as np
import pytest
from browsing import MARKUP, cut_off, lose_the_next_answer, pixels, share_changed, swipe
from PIL import Image
from playwright.sync_api import expect
from samples import HARBOUR, tiny_settings, towerforge
from serving import serving, until

from python_agent.learning.runs.folder import RunFolder
from python_agent.paths import SHIPPED_DESIGNER

pytestmark = pytest.mark.slow

TOWERS = (
    "Our towers\r\n\r\nName;Cost;Damage;Reload;Reach;Splash\r\nGun;50;9;0,6;2,6;\r\nBomb;90;24;1,8;2,4;1\r\n"
)
ENEMIES = "\ufeffname,health,speed,bounty\nrat,25,1.6,4\norc,70,1,8\ntroll,200,0.7,20\n"


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def fill(page, form, **fields):
    for name, value in fields.items():
        page.fill(f"#{form} [name={name}]", str(value))


def finished(server, count):
    return until(
        lambda: len(jobs := server.get("/jobs").json()) == count and jobs[0]["state"] == "done" and jobs
    )


def test_a_studio_goes_from_two_spreadsheets_to_a_downloaded_campaign(page, tmp_path):
    with serving("serve", "--workspace", tmp_path / "work") as server:
        page.goto(str(server.base_url))
        page.click("text=Upload your own rules")
        sheets = [
            upload("Sheet 2.csv", ENEMIES.encode()),
            upload("Sheet 1.CSV", TOWERS.replace(";50;", ";fifty;").encode()),
        ]
        page.set_input_files("#upload [name=files]", sheets)
        fill(page, "upload", name="Our game", least_gold=150, most_gold=300, lives=20)
        page.click("#upload button")
        expect(page.locator("#message")).to_contain_text("Sheet 1.CSV")
        page.set_input_files("#upload [name=files]", [sheets[0], upload("Sheet 1.CSV", TOWERS.encode())])
        page.click("#upload button")
        expect(page.locator("#rules-facts")).to_have_text("Towers: gun, bomb. Enemies: rat, orc, troll.")

        fill(
            page,
            "campaign",
            levels=3,
            last_difficulty=0.4,
            last_waves=8,
            last_size="11x9",
            last_roads=1,
            seed=4,
        )
        page.dblclick("text=Make the campaign")
        expect(page.locator("#jobs")).to_contain_text("3 of 3 made")
        [job] = finished(server, 1)
        expect(page.locator("#gallery img").nth(2)).to_have_js_property("naturalWidth", 400)
        page.click("#gallery button >> nth=1")
        page.reload()
        expect(page.locator("#level-title")).to_contain_text("level_002")
        expect(page.locator("#set-brief")).to_contain_text("seed 4")
        expect(page.locator("#findings tr")).to_have_count(1 + 7)
        assert pixels(page.locator("#model")).std() > 30

        def stored(number, ending="level"):
            return server.get(f"/sets/{job['id']}/levels/level_00{number}.{ending}").text

        before = [stored(number) for number in (1, 2, 3)]
        page.click("#redo")
        expect(page.locator("#change-state")).to_contain_text("It was redone.")
        assert [stored(number) == before[number - 1] for number in (1, 2, 3)] == [True, False, True]
        redone = json.loads(stored(2, "json"))
        fill(page, "change", difficulty=0.45)
        page.click("text=Retune its waves")
        expect(page.locator("#change-state")).to_contain_text("It was retuned.")
        retuned = json.loads(stored(2, "json"))
        expect(page.locator("#level-title")).to_contain_text(
            f"difficulty {retuned['playtest']['difficulty']:.2f}"
        )
        assert (retuned["roads"], retuned["playtest"]["difficulty"]) == (
            redone["roads"],
            pytest.approx(0.45, abs=0.05),
        )

        with page.expect_download() as one:
            page.click("#level-files >> text=glb")
        with page.expect_download() as whole:
            page.click("text=Download zip")
        assert one.value.suggested_filename == f"{job['id']}-level_002.glb"
        zipfile.ZipFile(whole.value.path()).extractall(tmp_path)

        page.select_option("#rules", "keep")
        page.click("text=See which levels move")
        page.click("text=Open its report")
        expect(page.locator("h2").first).to_contain_text("3 of them move")
        expect(page.locator("body")).to_have_css("max-width", "1200px")
    unpacked = tmp_path / job["id"]
    assert len(list(unpacked.glob("*.glb"))) == 3
    assert (
        json.loads((unpacked / "campaign.json").read_text())["levels"][1]["difficulty"]
        == retuned["playtest"]["difficulty"]
    )
    assert towerforge("explain", unpacked / "level_003.level").returncode == 0


def test_a_campaign_is_stopped_and_resumed_on_a_phone_across_a_lost_connection(phone, tmp_path, port):
    with serving("serve", "--workspace", tmp_path, port=port) as server:
        phone.goto(str(server.base_url))
        expect(phone.locator("#rules-facts")).to_contain_text("archer")
        fill(phone, "campaign", levels=60)
        lose_the_next_answer(phone, "**/jobs/campaign")
        with phone.expect_event("requestfailed"):
            phone.tap("text=Make the campaign")
        expect(phone.locator("#campaign button")).not_to_have_attribute("aria-disabled", "true")
        phone.tap("text=Make the campaign")
        expect(phone.locator("#gallery button").first).to_be_visible()
        phone.tap("#jobs >> text=Stop")
        expect(phone.locator("#jobs .state")).to_have_text("stopped")
        [(name, made)] = server.get("/sets").json().items()
        assert 0 < made < 60
    expect(phone.locator("#offline")).to_be_visible()
    phone.tap("#jobs >> text=Resume")
    expect(phone.locator("#message")).to_contain_text("no answer")
    with serving("serve", "--workspace", tmp_path, port=port) as server:
        expect(phone.locator("#offline")).to_be_hidden()
        expect(phone.locator("#message")).to_be_hidden()
        phone.tap("#gallery button >> nth=0")
        expect(phone.locator("#findings table")).to_be_visible()
        phone.tap("text=Upload your own rules")
        assert cut_off(phone) == []
        phone.tap("text=Levels to one brief")
        assert cut_off(phone) == []
        phone.tap("#jobs >> text=Resume")
        until(lambda: server.get("/sets").json()[name] > made)
        before = pixels(model := phone.locator("#model"))
        swipe(phone, model)
        assert share_changed(model, before) > 0.1


def test_pictures_packs_and_refusals_are_told_in_the_forms_words(page, tmp_path, port):
    def order(**fields):
        fill(page, "brief", **fields)
        page.click("#brief >> text=Generate")

    with serving("serve", "--workspace", tmp_path, "--pack", HARBOUR, port=port) as server:
        page.goto(str(server.base_url))
        page.click("text=Levels to one brief")
        order(count=1, waves=5, road_length=95)
        expect(page.locator("#message")).to_contain_text("Road length 95: no such road fits 10x10")
        page.set_input_files("[name=like]", upload("empty.png", b""))
        order(road_length="")
        expect(page.locator("#message")).to_have_text("empty.png is empty.")
        page.set_input_files("[name=like]", upload("words.png", b"words"))
        order()
        expect(page.locator("#message")).to_contain_text("Picture: not a picture")
        page.click("#remove-picture")
        page.select_option("#brief [name=theme]", "harbour")
        order(width=13, height=9, roads=2, seed=1)
        [first] = finished(server, 1)

        page.set_input_files(
            "[name=like]", upload("mine.png", server.get(f"/sets/{first['id']}/levels/level_001.png").content)
        )
        order(width="", height="", roads="")
        level = server.get(f"/sets/{finished(server, 2)[0]['id']}/levels/level_001.json").json()
        assert (level["size"], len(level["roads"])) == ([13, 9], 2)

        photo = io.BytesIO()
        Image.fromarray(np.random.default_rng(0).integers(256, size=(2200, 3000, 3), dtype=np.uint8)).save(
            photo, "JPEG", quality=97
        )
        assert len(photo.getvalue()) > 7e6
        page.set_input_files("[name=like]", upload("photo.jpg", photo.getvalue()))
        order()
        expect(page.locator("#jobs")).to_contain_text("one road is clear in the picture")
        assert "--" not in page.inner_text("body")
        page.select_option("#sets", first["id"])
    with serving("serve", "--workspace", tmp_path, port=port):
        expect(page.locator("#set-heading")).to_contain_text("started without the pack")


def test_runs_show_curves_crashes_and_files_and_lend_their_designer(page, tmp_path):
    with pytest.raises(RuntimeError), RunFolder(tmp_path / "runs/fallen", tiny_settings(), "designer"):
        raise RuntimeError("the disk caught fire")
    with serving("serve", "--workspace", tmp_path) as server:
        with RunFolder(tmp_path / "runs" / MARKUP, tiny_settings(), "designer") as run:
            page.goto(str(server.base_url))
            for episodes, earned in ((8, 0.25), (16, 0.5), (24, 0.75)):
                run.record("ppo", episodes, {"return": earned})
            expect(page.locator("#runs")).to_contain_text("Return: 0.750")
            assert {"episodes", "0.8", "30"} <= set(page.locator("#runs .chart text").all_text_contents())
            fallen = page.locator("#runs article", has_text="fallen")
            expect(fallen).to_contain_text("crashed")
            expect(fallen).to_contain_text("disk caught fire")
            shutil.copy(SHIPPED_DESIGNER, run.path)
            (run.path / "report.html").write_text("<h1>Its report</h1>")
            run.finish({})
        page.click("text=Use for the next order")
        page.click("text=Levels to one brief")
        fill(page, "brief", count=1, waves=5)
        page.click("#brief >> text=Generate")
        assert finished(server, 1)[0]["brief"]["policy"] == MARKUP
        assert (
            server.get(page.get_attribute("text=designer.onnx", "href")).content
            == SHIPPED_DESIGNER.read_bytes()
        )
        assert (page.inner_text("#runs b >> nth=0"), page.title()) == (MARKUP, "Towerforge")

        fallen.get_by_text("Resume").click()
        expect(fallen.locator(".state")).to_have_text("running")
        fallen.get_by_text("Stop", exact=True).click()
        expect(page.locator("#message")).to_contain_text("Stopping")
        expect(fallen.locator(".state")).to_have_text("stopped")
        page.keyboard.press("Tab")
        expect(page.locator(":focus")).to_have_css("outline-width", "2px")
        page.click("text=Report")
        expect(page.locator("h1")).to_have_text("Its report")
