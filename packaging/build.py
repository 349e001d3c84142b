"""Make `dist/stammbaum/`, which runs without Python, and then this system's installer."""

import argparse
import sys

import installers
from contents import DIST, ROOT, WORK, write_icons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder-only", action="store_true", help="make no installer")
    parser.add_argument(
        "--installer", choices=installers.BY_SYSTEM, help="only pack a folder that is already built"
    )
    arguments = parser.parse_args()
    if not arguments.installer:
        import PyInstaller.__main__

        write_icons()
        folders = ["--distpath", str(DIST), "--workpath", str(WORK)]
        spec = str(ROOT / "packaging/stammbaum.spec")
        PyInstaller.__main__.run([spec, "--noconfirm", "--log-level=WARN", *folders])
    if not arguments.folder_only:
        for made in installers.BY_SYSTEM[arguments.installer or sys.platform]():
            print(f"{made.name}: {made.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
