#!/usr/bin/env bash
# On Debian or Ubuntu, gathers the bundled fonts and their licences for a build on another system.
set -euo pipefail
mkdir -p "$1"
find /usr/share/fonts \( -name CharisSIL-Regular.ttf -o -name NotoSans-Regular.ttf \) -exec cp {} "$1" \;
for package in fonts-sil-charis fonts-noto-core; do
    cp "/usr/share/doc/$package/copyright" "$1/$package.txt"
done
