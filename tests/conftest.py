import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

ROOT = Path(__file__).parent.parent
if not os.environ.get("STAMMBAUM_TEST_ON_SCREEN"):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Kernels are compiled once per checkout, and nothing touches the user's own folders.
os.environ["STAMMBAUM_HOME"] = str(ROOT / ".stammbaum_cache")

from stammbaum.kernels import cache  # noqa: E402

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def _missing(what):
    """CI has everything, so there a missing piece is a failure and not a skip."""
    (pytest.fail if os.environ.get("STAMMBAUM_TEST_EVERYTHING") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        _missing("../shared")
    return folder


@pytest.fixture
def program():
    return lambda name: shutil.which(name) or _missing(name)


@pytest.fixture
def lingpy():
    try:
        import lingpy
    except ImportError:
        _missing("the peers: uv sync --group peers")
    return lingpy


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A new user's folder that shares the compiled kernels."""
    folder = tmp_path / "home"
    folder.mkdir()
    cache.FOLDER.mkdir(parents=True, exist_ok=True)
    (folder / "cache").symlink_to(cache.FOLDER.parent, target_is_directory=True)
    monkeypatch.setenv("STAMMBAUM_HOME", str(folder))
    return folder


@pytest.fixture
def file(tmp_path):
    def write(text, name="data.txt", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return path

    return write
