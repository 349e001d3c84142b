"""What goes into the frozen program besides our code, and what must stay out of it."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST, WORK = Path(os.environ.get("STAMMBAUM_DIST", ROOT / "dist")), ROOT / "build" / sys.platform
#: PyInstaller's name for a file in the program, where it comes from, and its kind.
Entry = tuple[str, str, str]

_GPL_NAMES = re.compile(
    r"readline|gdbm|lingpy|splitspy|igraph|VirtualKeyboard|Charts", re.IGNORECASE
)
_GPL = re.compile(r"(?<![A-Z])A?GPL|GNU (Affero )?General Public")
# Each of these may also be had under other terms, or exempts programs that use it.
_OTHER_TERMS = re.compile(r"LGPL[^ ]* OR |exception", re.IGNORECASE)
# The Linux libraries that a desktop may lack. None is GPL. All others are the system's own.
_CARRIED = re.compile(
    r"lib(python|xcb-(cursor|icccm|image|keysyms|render-util|shape|util|xkb)|xkbcommon|ssl|crypto|"
    r"sqlite3|ffi|bz2|lzma|expat|uuid)\b|libpython3"
)
_UNUSED = re.compile(
    r"(?i)Qt6?(Qml|Quick|Pdf|Network|EglFS|VirtualKeyboard|Designer)|qpdf|qgtk|qvnc|qeglfs|qlinuxfb|"
    r"qvkkhr|qminimalegl|qtvirtualkeyboard|egldeviceintegrations|plugins/(tls|networkinformation|generic)|"
    r"translations/|opengl32sw|babel/locale-data/(?!(en|root)\.dat)|pyqtgraph/examples"
)
_FONTS = ("CharisSIL-Regular.ttf", "NotoSans-Regular.ttf")


def write_icons() -> None:
    from PySide6.QtGui import QImageReader

    WORK.mkdir(parents=True, exist_ok=True)
    for name, size in (("icon.png", 256), ("icon.ico", 256), ("icon.icns", 512)):
        reader = QImageReader(str(ROOT / "resources/stammbaum_resources/icons/stammbaum.svg"))
        reader.setScaledSize(reader.size() * (size / reader.size().width()))
        if not reader.read().save(str(WORK / name)):
            sys.exit(f"The icon {name} could not be written.")


def is_wanted(entry: Entry) -> bool:
    name, source, _ = entry
    of_system = sys.platform == "linux" and source.startswith(("/lib", "/usr/lib"))
    is_module = "-packages/" in source or "/lib-dynload/" in source
    if of_system and not is_module and not _CARRIED.match(name):
        return False
    return not _UNUSED.search(name.replace("\\", "/"))


def fonts() -> Iterator[Entry]:
    """From the folder STAMMBAUM_FONTS, with its licence texts, or else from Debian's packages."""
    folder = Path(os.environ.get("STAMMBAUM_FONTS", "/usr/share/fonts"))
    for name in _FONTS:
        if not (found := next(folder.rglob(name), None)):
            sys.exit(f"{name} is not in {folder}. See docs/contributing.md.")
        yield f"stammbaum_resources/fonts/{name}", str(found), "DATA"
    yield from ((f"licences/{text.name}", str(text), "DATA") for text in folder.glob("*.txt"))


def _terms(package: Distribution) -> str:
    about = package.metadata
    stated = (about.get_all("License-Expression") or about.get_all("License") or [""])[0]
    classified = [c for c in about.get_all("Classifier") or () if c.startswith("License")]
    return stated if 0 < len(stated) < 200 else " ".join(classified)


def licences(modules: Iterable[str], files: Iterable[Entry]) -> Iterator[Entry]:
    """Those of everything inside. The build stops if any of it is GPL."""
    files, owners = list(files), packages_distributions()
    if named := [name for name, *_ in files if _GPL_NAMES.search(name)]:
        sys.exit(f"GPL code was bundled: {', '.join(named)}")
    tops = {module.partition(".")[0] for module in modules} | {
        Path(name).parts[0] for name, *_ in files
    }
    for owner in sorted({name for top in tops for name in owners.get(top, ())} | {"pyinstaller"}):
        package = distribution(owner)
        if _GPL.search(_terms(package)) and not _OTHER_TERMS.search(_terms(package)):
            sys.exit(f"GPL code was bundled: {owner} ({_terms(package)})")
        for file in package.files or ():
            if file.parts[0].endswith(".dist-info") and re.search(
                "(?i)licen|copying|notice|metadata", str(file)
            ):
                yield str(Path("licences", owner, *file.parts[1:])), str(file.locate()), "DATA"
    python = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    for text in [text for folder in python for text in folder.glob("LICENSE*")][:1]:
        yield "licences/Python.txt", str(text), "DATA"
    yield "licences/README.txt", str(ROOT / "packaging/licences.txt"), "DATA"
    yield "licences/Stammbaum.txt", str(ROOT / "LICENSE"), "DATA"
    if of_debian := [
        str(Path(source).resolve())
        for _, source, _ in files
        if source.startswith(("/lib", "/usr/lib", "/usr/share"))
    ]:
        patterns = [path.removeprefix("/usr").replace("/", "*/", 1) for path in of_debian]
        owned = subprocess.run(["dpkg", "-S", *patterns], capture_output=True, text=True).stdout
        for name in sorted({line.partition(":")[0] for line in owned.splitlines()}):
            if (text := Path("/usr/share/doc", name, "copyright")).exists():
                yield f"licences/{name}.txt", str(text), "DATA"
