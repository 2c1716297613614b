"""Everyone can take part, from wherever the page is served."""

import re
import shutil
import subprocess
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.driving import CLASSROOM_HOST, PHONE, answer, draw, on_screen, until, won
from tests.drawings import DIGITS, placed
from tests.running import ROOT, Server, answers, eventually, free_port

AXE = ROOT / "node_modules/axe-core/axe.min.js"
VIEWS = {
    "": "#layers canvas",
    "?digit=0&neuron=2.1": "#favourites button",
    "?model=digits-lenet&digit=0&show=why": "#why-picture",
    "?digit=0&show=compare": ".opinion .best",
    "?model=objects&show=experiment": "#answer:not(:empty)",
    "evaluate": "#one-hot table",
    "train": "#chart line",
    "train#symbols": "#symbol-list li",
    "docs": "dl",
}


@pytest.mark.parametrize(("theme", "size"), [("light", (1366, 768)), ("dark", PHONE)])
@pytest.mark.parametrize("path", VIEWS)
def test_axe_finds_no_violation(open_page, path, theme, size):
    if not AXE.exists():
        pytest.skip("axe is not installed: run `npm install`.")
    page = open_page(path, size, color_scheme=theme)
    page.wait_for_selector(VIEWS[path], state="attached")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({ preload: false }).then((found) => found.violations)")
    assert [(each["id"], node["html"][:120]) for each in violations for node in each["nodes"]] == []


@pytest.mark.parametrize("width", [320, 683, 900, 1180])
def test_zoomed_in_nothing_scrolls_sideways(open_page, width):
    for path in ("?model=digits-lenet&digit=0&neuron=3.1", "evaluate", "train", "docs"):
        page = open_page(path, (width, 500))
        page.wait_for_selector(VIEWS.get(path, "#map-figure"), state="attached")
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
    if not shutil.which("nginx"):
        pytest.skip("nginx is not installed.")
    with ExitStack() as stack:
        replicas, port = [stack.enter_context(Server()) for _ in range(2)], free_port()
        ports = {"8001": replicas[0].port, "8002": replicas[1].port, "8080": f"127.0.0.1:{port}"}
        site = re.sub(
            "|".join(ports),
            lambda found: str(ports[found[0]]),
            (ROOT / "docs/nginx.conf").read_text(),
        )
        folders = "".join(
            f"{use}_temp_path {use};"
            for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        settings = "daemon off; master_process off; pid pid; events {} "
        settings += f"http {{ access_log off; {folders} {site} }}"
        (tmp_path / "nginx.conf").write_text(settings)
        nginx = stack.enter_context(
            subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "log"])
        )
        stack.callback(nginx.terminate)
        eventually(lambda: answers(f"http://127.0.0.1:{port}/digitlens/healthz"))
        yield f"http://{CLASSROOM_HOST}:{port}/digitlens/", replicas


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
