import shutil

import pytest
from browsing import MARKUP, cut_off, lose_the_next_answer, pixels, share_changed, swipe
from playwright.sync_api import expect
from serving import serving

from python_agent.jobs.ratings.level_set import LevelSet
from python_agent.jobs.ratings.store import Rating, Store

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path, some_levels):
    (folder := tmp_path / MARKUP).mkdir()
    for number in range(1, 6):
        shutil.copy(some_levels / f"level_00{number}.level", folder / f"{MARKUP} v1.{number}.level")
    (folder / "unfinished.level").write_text("size 9x9")
    return folder


def settled(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def shown(page):
    return page.locator("#levels h2").all_inner_texts()


def test_levels_are_turned_compared_scored_and_undone_by_keyboard(page, folder):
    with serving("rate", folder, "--rater", MARKUP) as server:
        page.goto(str(server.base_url))
        settled(page)
        names, canvas = shown(page), page.locator("canvas").first
        before = pixels(canvas)
        page.mouse.move(200, 250)
        page.mouse.down()
        page.mouse.move(320, 250)
        page.mouse.up()
        assert share_changed(canvas, before) > 0.1
        assert {"wave", "10", "0%"} <= set(page.locator(".chart text").all_text_contents())
        expect(page.locator("#problems")).to_contain_text("unfinished is passed over")

        press(page, "ArrowDown", "n")
        page.keyboard.type(MARKUP)
        press(page, "Enter", "ArrowLeft")
        page.reload()
        expect(page.locator("#rated")).to_have_text("1")
        press(page, "u")
        assert (shown(page), page.input_value("#note")) == (names, MARKUP)
        press(page, "ArrowRight", "m", "4")
        page.keyboard.type("ugly mud")
        press(page, "Enter", "2")
        for words in ("Good bend", "add more"):
            page.keyboard.type(words)
            assert page.input_value("#note") == words
            page.fill("#note", "")
            press(page, "Enter")
        page.click("#fit")
        expect(page.locator("#message")).to_contain_text("3 ratings are too few")
        assert (page.inner_text("h1"), page.locator("img").count()) == (MARKUP, 0)

    rows = [(row["rater"], row["better"], row["score"], row["note"]) for row in Store(folder).rows()]
    assert rows == [(MARKUP, "other", None, MARKUP), (MARKUP, None, 4, ""), (MARKUP, None, 2, "ugly mud")]


def test_quick_answers_all_count_and_a_note_stays_with_its_pair(page, folder):
    with serving("rate", folder) as server:
        page.goto(str(server.base_url))
        settled(page)
        names = shown(page)
        page.fill("#note", "for the first pair")
        press(page, "Enter", "m")
        assert page.input_value("#note") == ""
        press(page, "m")
        for key in ("ArrowLeft", "0", "ArrowRight"):
            page.keyboard.press(key)
        expect(page.locator("#rated")).to_have_text("3")
        settled(page)
        page.dblclick("text=Neither")
        settled(page)
    rows = Store(folder).rows()
    assert [(row["better"], row["note"]) for row in rows] == [
        ("level", "for the first pair"),
        ("neither", ""),
        ("other", ""),
        ("neither", ""),
    ]
    assert [rows[0]["level"], rows[0]["other"]] == names


def test_an_answer_outlasts_a_lost_reply_and_a_restart_and_is_stored_once(page, folder):
    with serving("rate", folder) as server:
        page.goto(str(server.base_url))
        settled(page)
        lose_the_next_answer(page, "**/ratings")
        press(page, "ArrowLeft")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#offline")).to_be_visible()
    page.keyboard.press("0")
    expect(page.locator("#last")).to_contain_text("not counted")
    with serving("rate", folder) as again:
        assert again.base_url == server.base_url
        settled(page)
        expect(page.locator("#offline")).to_be_hidden()
    assert [row["better"] for row in Store(folder).rows()] == ["level", "other"]


def test_people_on_a_phone_and_a_desk_rate_apart_and_see_the_fit(page, phone, tmp_path, some_levels, godot):
    levels = LevelSet(shutil.copytree(some_levels, tmp_path / "set"), godot)
    for _ in range(30):
        level, other = levels.next("scripted", 2)
        one, two = (len(levels.played(name).level["scenery"]["trees"]) for name in (level, other))
        levels.rate(
            Rating(
                rater="scripted",
                level=level,
                other=other,
                better="level" if one > two else "other" if two > one else "neither",
            )
        )
    with serving("rate", levels.folder) as server:
        for one in (page, phone):
            one.goto(f"{server.base_url}/pages/rate.html?set=set".replace("//pages", "/pages"))
            settled(one)
        phone.tap("text=Neither")
        expect(phone.locator("#rated-by-all")).to_have_text("31")
        assert (phone.inner_text("#rated"), page.inner_text("#rated")) == ("1", "0")
        assert phone.input_value("#rater") != page.input_value("#rater")
        phone.tap("#fit")
        expect(phone.locator("#taste td").first).to_have_text("trees")
        expect(phone.locator("#taste")).to_contain_text("±")
        assert phone.inner_text("#taste pre") == f"towerforge train {levels.folder / 'rated.toml'}"
        assert cut_off(phone) == []
        # Last, since a browser takes a tap that follows a swipe as the swipe's end.
        before = pixels(canvas := phone.locator("canvas").first)
        swipe(phone, canvas)
        assert share_changed(canvas, before) > 0.1
