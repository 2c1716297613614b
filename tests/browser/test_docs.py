"""The docs are held to the product."""

import re
import shlex

import pytest
from playwright.sync_api import expect

from app.cli import digitlens
from tests.browser.driving import answer
from tests.running import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# Teachers have these in their own notes.
LESSON_LINKS = [
    ("", "?show=experiment"),
    ("a 7", "?digit=0&neuron=1.1"),
    ("a 2", "?digit=1&show=why"),
    ("", "evaluate?model=digits-linear"),
    ("a 0", "?model=digits-linear&digit=3&neuron=1.1"),
    ("", "train"),
    ("", "train#symbols"),
]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_what_a_page_names_exists(path):
    text = path.read_text("utf-8")
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (path.parent / target).exists(), target
    for source in re.findall(r"`((?:app|model|static|tests)/[\w/.]*)`", text):
        assert (ROOT / source).exists(), source
    for line in re.findall(r"digitlens (train [^`\n[]*--out \S+?)[`\n]", text):
        name, *arguments = shlex.split(line)
        assert digitlens.get_command(None, name).make_context(name, arguments).params["out"]


@pytest.mark.parametrize(("words", "path"), LESSON_LINKS)
def test_the_lessons_links_show_what_they_promise(open_page, words, path):
    page = open_page(path)
    if digit := re.search(r"\ba (\d)$", words):
        answer(page).to_have_text(digit[1])
    if model := re.search(r"model=([\w-]+)", path):
        expect(page.locator("#model")).to_have_value(model[1])
    if tab := re.search(r"(?:show=|#)(\w+)", path):
        expect(page.locator(f"#{tab[1]}-panel")).to_be_visible()
    landmark = {"eval": "#confusion td", "trai": ".go:visible"}.get(path[:4], "#pad")
    expect(page.locator("#neuron-sums dd" if "neuron=" in path else landmark).first).to_be_visible()
    expect(page.locator("#toast")).to_be_empty()
