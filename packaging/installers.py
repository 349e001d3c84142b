"""Packing `dist/stammbaum/` for each system."""

from __future__ import annotations

import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

from contents import DIST, ROOT, WORK

from stammbaum import __version__

_PROGRAM = DIST / "stammbaum"
_NAME = f"stammbaum-{__version__}"
_NEEDS = (
    "libstdc++6, zlib1g, libzstd1, libegl1, libgl1, libfontconfig1, libdbus-1-3, "
    "libglib2.0-0 | libglib2.0-0t64, libx11-xcb1, libxcb-randr0, libxcb-render0, libxcb-shm0, "
    "libxcb-sync1, libxcb-xfixes0, xkb-data"
)
_CONTROL = """Package: stammbaum
Version: {version}
Architecture: {architecture}
Maintainer: The Stammbaum developers
Installed-Size: {kilobytes}
Depends: libc6 (>= {libc}), {needs}
Recommends: fonts-noto-core, fonts-noto-cjk, shared-mime-info
Section: science
Priority: optional
Description: cognates, language trees and networks for historical linguists
"""


def _call(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


def _linux() -> list[Path]:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    package, archive = (
        DIST / f"{_NAME}-{architecture}.deb",
        DIST / f"{_NAME}-linux-{architecture}.tar.xz",
    )
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "root"
        shutil.copytree(_PROGRAM, root / "opt/stammbaum", symlinks=True)
        for source, target in (
            (ROOT / "packaging/linux/stammbaum.desktop", "applications/stammbaum.desktop"),
            (ROOT / "packaging/linux/stammbaum.xml", "mime/packages/stammbaum.xml"),
            (WORK / "icon.png", "icons/hicolor/256x256/apps/stammbaum.png"),
            (ROOT / "LICENSE", "doc/stammbaum/copyright"),
        ):
            (root / "usr/share" / target).parent.mkdir(parents=True)
            shutil.copyfile(source, root / "usr/share" / target)
        for folder in ("usr/bin", "DEBIAN"):
            (root / folder).mkdir()
        (root / "usr/bin/stammbaum").symlink_to("/opt/stammbaum/stammbaum")
        size = sum(path.lstat().st_size for path in root.rglob("*")) // 1024
        facts = {
            "version": __version__,
            "architecture": architecture,
            "libc": platform.libc_ver()[1],
        }
        (root / "DEBIAN/control").write_text(_CONTROL.format(kilobytes=size, needs=_NEEDS, **facts))
        _call("chmod", "-R", "u=rwX,go=rX", root)
        _call("dpkg-deb", "--root-owner-group", "-z2", "--build", root, package)
        _call(
            "tar",
            "--owner=0",
            "--group=0",
            "-I",
            "xz -2 -T0",
            "-cf",
            archive,
            "-C",
            root / "opt",
            "stammbaum",
        )
    return [package, archive]


def _windows() -> list[Path]:
    installer = DIST / f"{_NAME}-setup.exe"
    values = {
        "VERSION": __version__,
        "SOURCE": _PROGRAM,
        "OUT": installer,
        "ICON": WORK.parent / "win32/icon.ico",
    }
    _call(
        "makensis",
        "-V2",
        *(f"-D{name}={value}" for name, value in values.items()),
        ROOT / "packaging/windows.nsi",
    )
    return [installer]


def _macos() -> list[Path]:
    image = DIST / f"{_NAME}-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory() as folder:
        _call("ditto", DIST / "Stammbaum.app", Path(folder, "Stammbaum.app"))
        Path(folder, "Applications").symlink_to("/Applications")
        _call(
            "hdiutil",
            "create",
            "-volname",
            "Stammbaum",
            "-srcfolder",
            folder,
            "-ov",
            "-format",
            "ULMO",
            image,
        )
    return [image]


BY_SYSTEM = {"linux": _linux, "win32": _windows, "darwin": _macos}
