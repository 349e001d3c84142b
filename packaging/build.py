"""Make `dist/stammbaum/`, which runs without Python. Use `uv run python packaging/build.py`."""

import re
import sys
from pathlib import Path

import PyInstaller.__main__

ROOT = Path(__file__).resolve().parent.parent
_GPL = re.compile("readline|gdbm|lingpy|splitspy|infomap|igraph", re.IGNORECASE)


def main() -> None:
    folders = ["--distpath", str(ROOT / "dist"), "--workpath", str(ROOT / "build")]
    PyInstaller.__main__.run(
        [str(ROOT / "packaging/stammbaum.spec"), "--noconfirm", "--log-level=WARN", *folders]
    )
    built = ROOT / "dist/stammbaum"
    # Our kernels hold our own implementation of the Infomap method.
    foreign = (path for path in built.rglob("*") if path.parent.name != "kernels")
    if unwanted := [path.name for path in foreign if _GPL.search(path.name)]:
        sys.exit(f"GPL code was bundled: {', '.join(unwanted)}")
    print(f"Built {built}")


if __name__ == "__main__":
    main()
