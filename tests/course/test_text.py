"""The course's text holds together, and its listings print what they say."""

import html
import re

import pytest

from app.course import CHAPTERS, GLOSSARY, NEW_TERMS, TERM, plain
from tests.running import ROOT

every_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda each: each.number)


@every_chapter
def test_the_listing_prints_what_its_comments_say(chapter, capsys):
    exec(chapter.numpy, {})
    promised = re.findall(r"^print\(.*# (.*)$", chapter.numpy, re.MULTILINE)
    assert promised and capsys.readouterr().out.splitlines() == promised


@every_chapter
def test_one_choice_is_right_and_each_has_a_reply_of_its_own(chapter):
    assert sum(choice.right for choice in chapter.choices) == 1
    assert len({choice.reply for choice in chapter.choices}) == len(chapter.choices) >= 3


@every_chapter
def test_terms_are_defined_where_they_first_appear(chapter, client):
    page = html.unescape(client.get(f"/learn/{chapter.number}").text)
    new = [t for (number, _), terms in NEW_TERMS.items() if number == chapter.number for t in terms]
    assert new and all(f"<dt>{term}</dt> <dd>{GLOSSARY[term]}</dd>" in page for term in new)


def test_the_glossary_has_what_the_pages_use_and_no_more():
    sources = [ROOT / "app/course/chapters.toml", *(ROOT / "templates").rglob("*.html")]
    text = " ".join(path.read_text("utf-8") for path in sources)
    assert {term for _, term in TERM.findall(text)} - {"chapter", "chapter.choices", "term"} == {
        *GLOSSARY
    }


def test_the_notes_have_the_key_and_the_worksheet_has_not(client):
    notes, worksheet = (
        html.unescape(client.get(f"/learn/{name}").text) for name in ("notes", "worksheet")
    )
    for chapter in CHAPTERS:
        assert plain(chapter.worksheet) in worksheet and plain(chapter.worksheet) in notes
        assert chapter.key in notes and chapter.key not in worksheet
    assert client.get("/learn/10").status_code == 404
