"""The layers stay apart, heavy libraries load late, and the wheel is whole."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import site

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ("spiders", "warehouse", "ranking")
PACKAGES = ("footballrank", "pipelines", *LAYERS)


def imported_by(folder):
    source = "\n".join(path.read_text("utf-8") for path in (ROOT / folder).rglob("*.py"))
    return set(re.findall(r"^\s*(?:from|import) footballrank\.?(\w*)", source, re.MULTILINE))


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_itself_and_the_common_vocabulary(layer):
    assert imported_by(layer) == {layer, "common"}


@pytest.mark.parametrize("folder", ["pipelines", "footballrank/report", "footballrank/tuning", "footballrank/demo"])
def test_nothing_beneath_the_commands_imports_them(folder):
    assert not imported_by(folder) & {"features", "cli", "api", "frames"}


def test_what_a_command_does_is_apart_from_how_it_is_typed():
    assert "cli" not in imported_by("footballrank/features")


def loaded_by(command, folder):
    run = subprocess.run(
        command,
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        text=True,
        cwd=folder,
        check=True,
    )
    return set(re.findall(r"\| +(\w+)$", run.stderr, re.MULTILINE))


def test_importing_and_help_load_nothing_heavy_and_make_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTBALLRANK_HOME", str(tmp_path / "home"))
    for arguments in (["-c", "import footballrank; footballrank.open()"], ["-m", "footballrank", "--help"]):
        loaded = loaded_by([sys.executable, *arguments], tmp_path)
        assert "footballrank" in loaded
        assert not loaded & {"pandas", "numpy", "duckdb", "dagster", "scrapy", "numba"}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["rank", "predict", "accuracy", "lineage", "status", "models", "changes"])
def test_a_stored_answer_loads_no_engine(small_home, tmp_path, name):
    loaded = loaded_by(site.command(small_home, name), tmp_path)
    assert "duckdb" in loaded
    assert not loaded & {"dagster", "scrapy", "numba", "scipy"}


def test_the_wheel_holds_every_file_and_runs_beside_a_users_own_modules(tmp_path):
    source, installed, folder = (tmp_path / name for name in ("source", "installed", "folder"))
    for package in PACKAGES:
        shutil.copytree(
            ROOT / package,
            source / package,
            ignore=lambda parent, names: [
                name for name in names if name == "__pycache__" or Path(parent, name).is_symlink()
            ],
        )
    expected = {
        f"footballrank/{path.relative_to(source).as_posix().removeprefix('footballrank/')}"
        for path in source.rglob("*")
        if path.is_file()
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, source], check=True)
    [wheel] = tmp_path.glob("*.whl")
    assert {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("footballrank/")} == expected

    subprocess.run([*pip, "install", "--no-deps", "--target", installed, wheel], check=True)
    folder.mkdir()
    for package in PACKAGES[1:]:
        (folder / f"{package}.py").write_text("raise SystemExit('a file of the user was imported')")
    environment = os.environ | {"PYTHONPATH": str(installed), "FOOTBALLRANK_HOME": str(tmp_path / "home")}
    demo = subprocess.run(
        [sys.executable, "-m", "footballrank", "demo"],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert demo.returncode == 0, demo.stderr
    assert "SIMULATED DATA" in demo.stdout
    assert (tmp_path / "home/demo/report/index.html").exists()
    assert list(installed.rglob("*.nbi"))
