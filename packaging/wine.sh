#!/usr/bin/env bash
# On Debian: builds the Windows installer under Wine, installs it and runs its self-test.
# It needs wine, nsis, binutils-mingw-w64-x86-64, xvfb, micromamba and uv.
set -euo pipefail
[ -n "${ON_OWN_SCREEN:-}" ] || ON_OWN_SCREEN=1 exec xvfb-run -a "$0"
cd "$(dirname "$0")/.."
work="$PWD/build/wine"
export STAMMBAUM_DIST="$PWD/dist/windows" STAMMBAUM_FONTS="$work/fonts"
export WINEPREFIX="$work/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="
export LC_ALL=C.UTF-8 USER="Zoë Müller" WINEUSERNAME="Zoë Müller"
unset STAMMBAUM_HOME

if [ ! -d "$work/python" ]; then
    # This Wine lacks a function that Python 3.12 calls, and the ICU library that Qt 6.10 needs.
    micromamba create -y -q -p "$work/python" --platform win-64 -c conda-forge python=3.11
    uv export -q --no-dev --no-hashes --no-emit-project | grep -Evi '^(pyside6|shiboken6)' >"$work/needs.txt"
    uv pip install -q --python-platform windows --python-version 3.11 \
        --target "$work/python/Lib/site-packages" -r "$work/needs.txt" pyinstaller 'pyside6-essentials==6.9.*'
    packaging/fonts.sh "$STAMMBAUM_FONTS"
    wine winecfg -v win10
fi

# Libraries written in Rust call a function of Windows 10 that this Wine has under an older name.
printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/forward.def"
x86_64-w64-mingw32-ld --shared -e 0 "$work/forward.def" \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"

# Python under Wine needs pipes, and not files, for its output.
windows() { winepath -w "$1"; }
WINEPATH="$(windows "$work/python/Library/bin")" \
    PYTHONPATH="$(windows core);$(windows app);$(windows resources)" \
    wine "$work/python/python.exe" packaging/build.py --folder-only </dev/null 2>&1 | cat
uv run python packaging/build.py --installer win32

wine "$STAMMBAUM_DIST"/*-setup.exe /S
installed=$(echo "$WINEPREFIX"/drive_c/users/*/AppData/Local/Programs/Stammbaum)
cp "$work/python/ucrtbase.dll" "$installed"
wine "$installed/stammbaum.exe" self-test -platform windows:darkmode=0 </dev/null 2>&1 | cat
wineserver -k
