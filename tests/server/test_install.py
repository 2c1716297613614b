"""The product as it reaches users: built, installed and run from somebody else's folder."""

import os
import shutil
import site
import subprocess
import sys
import venv

import httpx
import pytest

from tests.running import ROOT, Server

SOURCE = ["app", "model", "static", "templates", "weights"]


def run(*command, **options):
    subprocess.run([str(part) for part in command], check=True, **options)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for name in SOURCE:
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for command in (
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.com commit -m test",
    ):
        run("git", *command.split(), cwd=folder, stdout=subprocess.DEVNULL)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_it_serves_and_trains_from_any_folder(checkout, tmp_path, way):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    source = checkout if way == "wheel" else f"git+{checkout.as_uri()}"
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 20_000_000

    # The new environment borrows our libraries, which saves a download, but not our checkout.
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(*pip, "--python", tmp_path / "env", "install", "--no-deps", wheel)
    [packages] = (tmp_path / "env").glob("[Ll]ib/**/site-packages")
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))

    for decoy in ("app.py", "model.py"):
        (tmp_path / decoy).write_text("raise SystemExit('the wrong module')")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with Server(
        "--workers", 2, command=[scripts / "digitlens"], cwd=tmp_path, env=environment
    ) as server:
        assert 'data-testid="pad"' in httpx.get(server.url).text
        assert httpx.get(f"{server.url}static/js/lib/raster.js").is_success
        assert httpx.get(f"{server.url}api/models/clothes/samples/9").json()["count"] == 10_000
        plan = {"network": "linear", "pictures": 100, "distort": False}
        assert '"done"' in httpx.post(f"{server.url}api/train", json=plan, timeout=60).text
