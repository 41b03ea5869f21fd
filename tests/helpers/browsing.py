"""Looking at a page in a real browser."""

import io

import numpy as np
from PIL import Image

MARKUP = '<img src=x onerror="document.title=1"> & é?#%'


def pixels(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), int)


def share_changed(locator, before):
    return (abs(pixels(locator) - before).sum(2) > 30).mean()


def cut_off(page):
    """The controls that reach beyond a phone's screen or their own edges, and the page if it is too wide."""
    return page.evaluate("""() => [...document.querySelectorAll("html, button, input, select, a")]
        .filter((one) => one.getBoundingClientRect().right > 360.5
            || (one.matches("html, button") && one.scrollWidth > one.clientWidth + 1))
        .map((one) => one.outerHTML.slice(0, 80))""")


def swipe(page, locator):
    locator.scroll_into_view_if_needed()
    box, session = locator.bounding_box(), page.context.new_cdp_session(page)
    for kind, x in [("touchStart", 40), ("touchMove", 90), ("touchMove", 200), ("touchEnd", None)]:
        points = [] if x is None else [{"x": box["x"] + x, "y": box["y"] + box["height"] / 2}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def lose_the_next_answer(page, pattern):
    """The server does what it is asked, and the page never hears of it."""

    def lose(route):
        route.fetch()
        route.abort()

    page.route(pattern, lose, times=1)
