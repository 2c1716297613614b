"""Everyone can take part, from wherever the page is served."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.driving import CLASSROOM_HOST, answer, at_rest, draw, on_screen, until, won
from tests.classroom.services import nginx
from tests.drawings import DIGITS, placed
from tests.running import Server


def test_zoomed_in_nothing_scrolls_sideways(open_page):
    for path in ("?model=digits-lenet&digit=0&neuron=3.1", "evaluate", "train", "docs", "class"):
        page = at_rest(open_page(path))
        for width in (320, 683, 900, 1180):
            page.set_viewport_size({"width": width, "height": 500})
            page.evaluate("new Promise(requestAnimationFrame)")
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_reduced_motion_is_respected(open_page):
    page = open_page(reduced_motion="reduce")
    draw(page, placed(DIGITS["3"], 0.35, 0.02, 0.02))
    won(page, "corner")
    assert page.evaluate("document.getAnimations().length") == 0


def test_in_a_frame_on_another_site(open_page, server, tmp_path):
    frame = f'<iframe src="{server.url}" width="1200" height="700"></iframe>'
    (tmp_path / "index.html").write_text(frame)
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        host = open_page(url=f"http://{CLASSROOM_HOST}:{site.server_port}/")
        site.shutdown()
    inside = host.frame_locator("iframe")
    expect(inside.locator("#model")).to_be_enabled()
    draw(inside, placed(DIGITS["3"], 0.35, 0.02, 0.02), mouse=host.mouse)
    won(inside, "corner")


@pytest.fixture
def behind_nginx(tmp_path):
    """The documented set-up, on free ports."""
    with Server() as first, Server() as second, nginx(tmp_path, first, second) as port:
        yield f"http://{CLASSROOM_HOST}:{port}/digitlens/", [first, second]


def test_plain_http_under_a_sub_path_survives_the_loss_of_a_replica(open_page, behind_nginx):
    url, replicas = behind_nginx
    page = open_page("train", url=url)
    assert page.evaluate("isSecureContext") is False
    page.click("#train")
    until(
        page, lambda: 0 < int(page.get_attribute("#replay", "max")) < 30
    )  # frames come one by one
    page.click("#open-draw", timeout=120_000)
    expect(page.locator("#model")).to_have_value(re.compile("visitor-"))
    page.select_option("#model", "digits")
    expect(page).to_have_url(f"{url}?model=digits")

    [stroke] = placed(DIGITS["3"], 0.35, 0.02, 0.02)
    draw(page, [stroke[:20]], lift=False)
    replicas[0].stop(kill=True)
    for point in stroke[20:]:
        page.mouse.move(*on_screen(page, point))
    page.mouse.up()
    answer(page).to_have_text("3")
    won(page, "corner")

    page.click("#share")
    assert page.input_value("#link").startswith(f"{url}?model=digits#drawing=")
    page.click("#copy-link")
    expect(page.locator("#toast")).to_have_text("Link copied.")
    page.click("#invite")
    expect(page.locator("#join-address")).to_have_text(url)
    until(page, lambda: page.evaluate("document.querySelector('#qr').naturalWidth"))
