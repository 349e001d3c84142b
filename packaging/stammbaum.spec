# PyInstaller's recipe for one folder with a console program and a windowed one. Run build.py.
from importlib.metadata import packages_distributions
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent
DATA_PACKAGES = ("stammbaum_resources", "chardet", "linse", "pycldf", "csvw", "language_tags")
# Development tools that libraries import if they can. readline, LingPy, igraph and SplitsPy are GPL.
UNWANTED = ["readline", "tkinter", "lingpy", "igraph", "splitspy", "scipy", "matplotlib", "pytest", "mypy", "hypothesis", "PIL", "setuptools"]

analysis = Analysis(
    [str(ROOT / "app/stammbaum_app/__main__.py")],
    pathex=[str(ROOT / folder) for folder in ("core", "app", "resources")],
    hiddenimports=[*collect_submodules("stammbaum"), *collect_submodules("chardet"), "stammbaum_resources"],
    datas=[file for package in DATA_PACKAGES for file in collect_data_files(package)],
    excludes=UNWANTED,
    # Compiled into the archive, kernels would be cached per working directory.
    module_collection_mode={"stammbaum.kernels": "py"},
)

owners = packages_distributions()
bundled = {owner for name, *_ in analysis.pure for owner in owners.get(name.partition(".")[0], ())}
extras = [(str(ROOT / "LICENSE"), ".")]
# A distribution's metadata folder holds its licence text.
extras += [entry for owner in sorted(bundled) for entry in copy_metadata(owner)]
extras += [(str(font), "stammbaum_resources/fonts") for font in Path("/usr/share/fonts").glob("**/CharisSIL-Regular.ttf")]
extras += [(str(terms), "stammbaum_resources/fonts") for terms in Path("/usr/share/doc").glob("fonts-sil-charis/copyright")]
for source, target in extras:
    source = Path(source)
    for file in source.rglob("*") if source.is_dir() else [source]:
        # This one records the folder that the build was made in.
        if file.is_file() and file.name not in ("direct_url.json", "RECORD"):
            inside = file.relative_to(source) if source.is_dir() else file.name
            analysis.datas.append((str(Path(target) / inside), str(file), "DATA"))

archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console)
    for name, console in (("stammbaum", True), ("stammbaum-window", False))
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="stammbaum")
