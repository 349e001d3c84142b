"""Outside the checkout the program still does its job. These are slow: `pytest -m installs`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pypdf
import pytest

import stammbaum
from stammbaum.methods import METHODS

ROOT = Path(__file__).parents[2]


def call(*command, cwd, **variables):
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("VIRTUAL_ENV", "PYTHONPATH")
    }
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def assert_does_its_job(program, folder):
    stammbaum.convert(stammbaum.example(), folder / "cldf")
    home = {"STAMMBAUM_HOME": str(folder / "home")}
    call(program, "convert", "cldf", "words.xlsx", "--wide", cwd=folder, **home)
    call(program, "network", "words.xlsx", "-o", "a.stammbaum", cwd=folder, **home)
    assert "COGID" in call(program, "cognates", "words.xlsx", "--method=sca", cwd=folder, **home)
    call(program, "draw", "a.stammbaum", "-o", "a.pdf", cwd=folder, **home)
    assert "Lithuanian" in pypdf.PdfReader(folder / "a.pdf").pages[0].extract_text()
    elsewhere = call(
        program, "network", "../a.stammbaum", cwd=folder / "cldf", NUMBA_DEBUG_CACHE="1", **home
    )
    assert "data loaded" in elsewhere and "data saved" not in elsewhere
    with pytest.raises(subprocess.TimeoutExpired) as still_open:
        subprocess.run(
            [program, "a.stammbaum"],
            cwd=folder,
            env=os.environ | home,
            timeout=6,
            capture_output=True,
        )
    assert (
        b"Traceback" not in (still_open.value.stderr or b"")
        and not (folder / "home/errors.log").exists()
    )
    assert (folder / "home/preferences.json").exists()


@pytest.mark.installs
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed(program, tmp_path, source):
    uv, requirement = program("uv"), f"stammbaum @ git+{ROOT.as_uri()}"
    if source == "wheel":
        call(uv, "build", "--wheel", "--out-dir", tmp_path, cwd=ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    call(uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    call(uv, "pip", "install", "--compile-bytecode", "--python", "env", requirement, cwd=tmp_path)
    assert_does_its_job(tmp_path / "env/bin/stammbaum", tmp_path)
    shutil.rmtree(tmp_path / "env")


@pytest.mark.installs
def test_frozen(tmp_path):
    call(sys.executable, "packaging/build.py", "--folder-only", cwd=ROOT)
    program = ROOT / "dist/stammbaum/stammbaum"
    said = call(program, "self-test", cwd=tmp_path, STAMMBAUM_HOME=str(tmp_path / "home"), PATH="")
    assert said.endswith("Everything works.\n") and all(
        f"method {name}\n" in said for name in METHODS
    )
    assert_does_its_job(program, tmp_path)


def test_the_lock_file_names_only_the_public_index():
    hosts = set(re.findall(r'"\w+://([^/"]*)', (ROOT / "uv.lock").read_text("utf-8")))
    assert hosts == {"pypi.org", "files.pythonhosted.org"}
