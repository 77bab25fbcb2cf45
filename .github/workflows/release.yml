# Builds the program and the Python wheel for each system. A tag such as v0.1.0 also drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, container: "quay.io/pypa/manylinux_2_28_x86_64" }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    # What is built with an old C library also runs on newer systems.
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - name: Get rustup and Python in the container
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp312-cp312/bin >> "$GITHUB_PATH"
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
      - run: cargo +stable install --locked --path . --target "$TARGET" --root installed
      - name: Decode a sample
        # The macOS runners have Arm processors.
        if: matrix.target != 'x86_64-apple-darwin'
        run: test "$(installed/bin/decode examples/data/SET0100S.BIN --get 'objects[3].type')" = Spring
      - name: Pack
        run: |
          name=decode-$TARGET
          mkdir "$name" archives
          cp -r installed/bin/* README.md LICENSE-* docs schemas "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$name.zip" "$name"
          else
            tar -czf "archives/$name.tar.gz" "$name"
          fi
      - name: Build the wheel
        run: |
          python -m pip install -r python/requirements.txt
          RUSTUP_TOOLCHAIN=stable maturin build --manifest-path python/Cargo.toml --target "$TARGET" --out archives
      - name: Test the wheel
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          python -m pip install archives/*.whl
          pytest python/tests
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: archives

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
