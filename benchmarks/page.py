"""In Chromium: from a pointer event to the updated page, and how soon the pages are ready."""

import os
import tempfile

from playwright.sync_api import sync_playwright

from benchmarks.report import percentiles, row, seconds
from benchmarks.serving import PICTURES
from tests.browser.driving import draw, launch_chromium, on_screen, visit
from tests.drawings import DIGITS
from tests.running import Server

# For each pointer move: the time until a reply that includes it has been drawn and laid out.
STOPWATCH = """
window.waits = [];
window.moves = [];
let place = "";
addEventListener("pointerrawupdate", ({ x, y, buttons, timeStamp }) => {
  if (buttons && place !== `${x} ${y}`) moves.push(timeStamp);  // standing still asks for nothing
  place = `${x} ${y}`;
}, true);
const send = fetch;
window.fetch = async (path, options) => {
  if (!path.pathname.endsWith("api/predict")) return send(path, options);
  const included = moves.splice(0);
  const response = await send(path, options);
  const parse = response.json.bind(response);
  response.json = async () => {
    const reply = await parse();
    // A message arrives only after the page's own handlers of this reply have all run.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      document.body.getBoundingClientRect();
      waits.push(...included.map((start) => (performance.now() - start) / 1000));
    };
    port2.postMessage(0);
    return reply;
  };
  return response;
};
"""
# What the browser and the server cost alone: the same requests, from a page that shows nothing.
BARE_PAGE = """(question) => {
  document.body.innerHTML = "<p data-testid=pad></p><p data-testid=clear>Clear</p>";
  Object.assign(document.body.firstChild.style, { width: "280px", height: "280px" });
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(question) };
  let isAsking = false;
  addEventListener("pointerrawupdate", async () => {
    if (isAsking) return;
    isAsking = true;
    while (moves.length) await (await fetch(new URL("api/predict", location), request)).json();
    isAsking = false;
  });
}"""
BARE_CASES = {"digits": 1, "digits-lenet": 1, "digits, slowed 4×": 4}
CASES = {
    "digits": ("", 1),
    "digits, a neuron open": ("?neuron=1.5", 1),
    "digits, explanation and a neuron's paths": ("?neuron=2.5&show=why", 1),
    "digits-lenet, a neuron open": ("?model=digits-lenet&neuron=3.100", 1),
    "digits-lenet, explanation and a neuron's paths": (
        "?model=digits-lenet&neuron=5.5&show=why",
        1,
    ),
    "digits, teaching: the blame": ("?show=teach&label=8&beat=3", 1),
    "digits, the map": ("?show=map&depth=2", 1),
    "digits, processor slowed 4×": ("", 4),
}


def pointer_to_page(page, url, slowdown, bare_question=None):
    page.add_init_script(STOPWATCH)
    visit(page, url).wait_for_timeout(3000)
    if bare_question:
        page.evaluate(BARE_PAGE, bare_question)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    for strokes in DIGITS.values():
        draw(page, strokes)  # one move a frame, as a mouse gives them
        page.mouse.click(*on_screen(page, (0.5, 0.5), "clear"))
    return page.evaluate("waits")


def teaching_step(page, url):
    """From the press until the bars show the taught network."""
    page.add_init_script(STOPWATCH)
    visit(page, f"{url}?show=teach&label=8&beat=4&digit=0&rate=0.0001").wait_for_timeout(2000)
    for _ in range(30):
        page.evaluate("moves.push(performance.now()); document.querySelector('#steps *').click()")
        page.wait_for_timeout(400)
    return page.evaluate("waits")


def main():
    with (
        tempfile.TemporaryDirectory() as runs,  # so that no run has been made before
        Server(env=os.environ | {"DIGITLENS_RUNS": runs}) as server,
        sync_playwright() as playwright,
    ):
        browser = launch_chromium(playwright)
        with browser.new_page() as page:
            visit(page, server.url)
            sent = page.evaluate(
                "performance.getEntries().reduce((n, e) => n + (e.transferSize ?? 0), 0)"
            )
            row("First load of the Draw page", f"{sent / 1000:.0f} KB")
            took = seconds(
                lambda: (page.goto(f"{server.url}evaluate"), page.wait_for_selector("#cell a"))
            )
            row("Evaluate page for digits, the first time", f"{took:.2f} s")
            visit(page, f"{server.url}train").click("#train")
            first = seconds(lambda: page.wait_for_selector("#weights canvas"))
            rest = seconds(lambda: page.wait_for_selector("#result"))
            reached = page.inner_text("#held-out-now")
            row(
                "Train page, default",
                f"first frame {first:.2f} s, {reached} after {first + rest:.1f} s",
            )
        with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
            row("One step of teaching", percentiles(teaching_step(page, server.url), 50, 95))
        for name, (query, slowdown) in CASES.items():
            with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
                waits = pointer_to_page(page, server.url + query, slowdown)
                row(f"Pointer to page: {name}", percentiles(waits, 50, 95))
        for name, slowdown in BARE_CASES.items():
            question = {"model": name.split(",")[0], "pixels": PICTURES[0], "decimals": 2}
            with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
                waits = pointer_to_page(page, f"{server.url}healthz", slowdown, question)
                row(f"Pointer to a page that shows nothing: {name}", percentiles(waits, 50, 95))
