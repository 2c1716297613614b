"""The course. Its chapters, the teacher's notes, the key and the worksheet all come from
chapters.toml, and every page's definitions from glossary.toml."""

import re
import tomllib
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape
from pydantic import BaseModel, ConfigDict

TERM = re.compile(r"\[\[(?:([^|\]]+)\|)?([^\]]+)\]\]")  # [[weight]], or [[weights|weight]]


class Choice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    reply: str
    right: bool = False


class Chapter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    number: int
    title: str
    intro: str
    question: str
    choices: list[Choice]
    task: str
    goal: str  # the name of its test in static/js/pages/learn/goals.js
    hint: str
    explain: list[str]
    shows: list[str]  # the parts of the exhibit
    address: str = ""  # how the exhibit starts, as on the Draw page
    challenge: str | None = None
    numpy: str
    notes: str  # for the teacher
    worksheet: str
    key: str

    @property
    def texts(self) -> dict[str, str]:
        """In the order in which they are read."""
        return {
            "intro": self.intro + self.question,
            "task": self.task,
            "explain": " ".join(self.explain),
        }


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))


GLOSSARY: dict[str, str] = _read("glossary.toml")
CHAPTERS = [
    Chapter(number=number, **chapter)
    for number, chapter in enumerate(_read("chapters.toml")["chapter"], start=1)
]


def _first_uses() -> dict[tuple[int, str], list[str]]:
    """The terms that each part of each chapter is the first to use."""
    places: dict[str, tuple[int, str]] = {}
    for chapter in CHAPTERS:
        for part, text in chapter.texts.items():
            for _, term in TERM.findall(text):
                places.setdefault(term, (chapter.number, part))
    return {place: [term for term in places if places[term] == place] for place in places.values()}


NEW_TERMS = _first_uses()


def with_terms(text: str) -> Markup:
    """Each marked term becomes a button that tells its meaning."""
    button = Markup(
        '<button type="button" class="term" data-term="{}" data-meaning="{}">{}</button>'
    )

    def marked(found: re.Match[str]) -> str:
        return button.format(found[2], GLOSSARY[found[2]], Markup(found[1] or found[2]))

    return Markup(TERM.sub(marked, str(escape(text))))


def plain(text: str) -> str:
    return TERM.sub(lambda found: found[1] or found[2], text)
