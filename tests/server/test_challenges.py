import numpy as np
import pytest

from app.challenges import Answer, Attempt, judge
from tests.drawings import DIGITS, PLUS, L, T, V, X, arc, line, placed


def verdict(strokes, confidence=0.99, before=None):
    return judge(Attempt(Answer("3", confidence), [np.array(each) for each in strokes], before))


@pytest.mark.parametrize("left", [0.02, 0.65])
@pytest.mark.parametrize("top", [0.02, 0.65])
def test_any_corner_will_do(left, top):
    assert verdict(placed(DIGITS["3"], 0.3, left, top)) == (["corner"], {})


@pytest.mark.parametrize(
    ("strokes", "confidence", "hint"),
    [
        (placed(DIGITS["3"], 0.3, 0, 0), 0.84, "Small enough, but only 84% sure."),
        (placed(DIGITS["3"], 0.3, 0, 0), 0.8999, "only 89% sure"),
        (placed(DIGITS["3"], 0.3, 0, 0), 0.9, "only 89% sure"),
        (placed(DIGITS["3"], 0.3, 0.35, 0), 0.99, "not wholly in a corner"),
        ([line((0.1, 0.02), (0.1, 0.38))], 0.99, "too big"),
        ([line((0.1, 0.1), (0.1, 0.139))], 0.99, "too tiny"),
        ([[(0.1, 0.1)]], 0.99, "too tiny"),
    ],
)
def test_near_misses_at_the_corner(strokes, confidence, hint):
    passed, hints = verdict(strokes, confidence)
    assert not passed and hint in hints["corner"]


@pytest.mark.parametrize(
    ("before", "confidence", "hint"),
    [
        (Answer("3", 0.99), 0.99, "still says 3"),
        (Answer("1", 0.8), 0.99, "79% sure of the 1"),
        (Answer("1", 0.99), 0.7, "70% sure of the 3"),
    ],
)
def test_near_misses_at_the_flip(before, confidence, hint):
    passed, hints = verdict(DIGITS["4"], confidence, before)
    assert not passed and hint in hints["flip"]


def test_a_flip_needs_a_stroke_before_it():
    assert verdict(DIGITS["4"], 0.81, Answer("1", 0.81))[0] == ["flip"]
    assert verdict(DIGITS["3"], 0.81, Answer("1", 0.81))[0] == []


@pytest.mark.parametrize("strokes", [X, PLUS, [line((0.2, 0.2), (0.56, 0.44), (0.8, 0.8)), X[1]]])
def test_crosses_win_even_with_a_wobble(strokes):
    assert verdict(strokes)[0] == ["cross"]


@pytest.mark.parametrize(
    ("strokes", "hint"),
    [
        (T, "near their middles"),
        (V, "near their middles"),
        (L, "near their middles"),
        ([line((0.2, 0.2), (0.62, 0.38), (0.8, 0.8)), X[1]], "not straight"),
        ([line((0.45, 0.1), (0.55, 0.9)), line((0.55, 0.1), (0.45, 0.9))], "too narrowly"),
        (DIGITS["4"], ""),
        (DIGITS["7"], ""),
        ([*X, line((0.1, 0.1), (0.1, 0.2))], ""),
        ([arc(0.5, 0.5, 0.3, 0.3, 0, 360), X[0]], ""),
        ([[(0.5, 0.5)], X[0]], ""),
    ],
)
def test_other_shapes_are_no_cross(strokes, hint):
    passed, hints = verdict(strokes)
    assert not passed and hint in hints.get("cross", "")


def test_a_cross_must_fool_the_network():
    assert verdict(X, 0.6) == ([], {"cross": "A good cross, but only 60% sure."})


def test_a_mistake_is_a_wrong_answer_to_a_test_digit():
    assert [judge(Attempt(Answer("3", 0.5), truth=truth))[0] for truth in "35"] == [[], ["mistake"]]
