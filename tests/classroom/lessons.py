"""A class with scripted learners, through the HTTP API, for the tests and the benchmarks."""

import httpx
import numpy as np

from model.strokes import rasterize
from tests.drawings import DIGITS, by_another_hand


def connect(url):
    """With a new connection each time, so that requests reach every worker."""
    options = {"timeout": 60, "trust_env": False, "verify": False}
    return httpx.Client(base_url=url, headers={"Connection": "close"}, **options)


def drawing(label, strokes=None):
    strokes = strokes or DIGITS[label]
    return {"label": label, "strokes": strokes, "pixels": rasterize(strokes).ravel().tolist()}


def ten_digits(hand):
    rng = np.random.default_rng(hand)
    return [drawing(label, by_another_hand(strokes, rng)) for label, strokes in DIGITS.items()]


class Member:
    """Whoever holds this key. Calling it sends a request about the class, and checks the status."""

    def __init__(self, client, code, key):
        self.client, self.code, self.key = client, code, key

    def __call__(self, method, path="", json=None, status=200):
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        url = f"api/classes/{self.code}{path}"
        response = self.client.request(method, url, json=json, headers=headers)
        assert status in (None, response.status_code), (response.status_code, response.text)
        return response

    def send(self, *drawings):
        for each in drawings:
            self("POST", "/drawings", each)
        return self


class Teacher(Member):
    @classmethod
    def start(cls, client):
        return cls(client, **client.post("api/classes", json={}).raise_for_status().json())

    @property
    def stranger(self):
        return Member(self.client, self.code, None)

    def admit(self, **body):
        key = self.stranger("POST", "/learners", body).json()["key"]
        return Member(self.client, self.code, key)

    def counts(self):
        return self("GET").json()

    def board(self):
        return self("GET", "/board").json()
