name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fonts:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y fonts-sil-charis fonts-noto-core
      - run: packaging/fonts.sh fonts
      - uses: actions/upload-artifact@v4
        with: { name: fonts, path: fonts }

  build:
    needs: fonts
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-22.04, program: dist/stammbaum/stammbaum }
          - { system: windows-2022, program: dist/stammbaum/stammbaum.exe }
          - { system: macos-14, program: dist/Stammbaum.app/Contents/MacOS/stammbaum }
    runs-on: ${{ matrix.system }}
    defaults:
      run: { shell: bash }
    env:
      STAMMBAUM_FONTS: fonts
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: fonts, path: fonts }
      - uses: astral-sh/setup-uv@v6
        with: { python-version: "3.11" }
      - if: runner.os == 'Linux'
        run: >
          sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libxkbcommon-x11-0
          libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
      - if: runner.os == 'Windows'
        run: |
          choco install nsis -y
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - run: uv run --locked python packaging/build.py
      - run: ${{ matrix.program }} self-test
      - uses: actions/upload-artifact@v4
        with:
          name: installer-${{ matrix.system }}
          path: dist/stammbaum-*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: installer-*, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes stammbaum-*
        env:
          GH_TOKEN: ${{ github.token }}
