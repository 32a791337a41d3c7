# Builds the library for each platform, checks there that seeds give the golden ground, and joins them in one zip.
# A tag also drafts a release with that zip.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  library:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container has the oldest glibc that is supported, 2.35.
          - { os: ubuntu-24.04, container: "ubuntu:22.04", target: x86_64-unknown-linux-gnu, file: libbelvedere.so }
          - { os: ubuntu-24.04-arm, container: "ubuntu:22.04", target: aarch64-unknown-linux-gnu, file: libbelvedere.so }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, file: belvedere.dll }
          - { os: macos-15, target: aarch64-apple-darwin, file: libbelvedere.dylib }
          - { os: macos-15-intel, target: x86_64-apple-darwin, file: libbelvedere.dylib }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      # So that players need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - name: Install a C compiler and rustup in the container
        if: matrix.container
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends build-essential ca-certificates curl
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - name: Compare the golden hashes
        run: |
          cargo test --release --locked --target "$TARGET" --package belvedere-core --test core golden | tee golden.log
          grep "test result: ok. [1-9]" golden.log
      - run: cargo build --release --locked --target "$TARGET" --package belvedere-godot
      - uses: actions/upload-artifact@v6
        with:
          name: library-${{ matrix.target }}
          path: rust/target/${{ matrix.target }}/release/${{ matrix.file }}
          if-no-files-found: error

  package:
    needs: library
    runs-on: macos-15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - uses: actions/download-artifact@v7
        with:
          pattern: library-*
          path: out
      - name: Make the macOS library universal
        run: |
          lipo -create out/library-*-apple-darwin/libbelvedere.dylib -output out/libbelvedere.dylib
          codesign --force --sign - out/libbelvedere.dylib
          cp out/library-x86_64-*/libbelvedere.so out/library-*/belvedere.dll out/
          cp out/library-aarch64-*/libbelvedere.so out/libbelvedere.arm64.so
      - run: cargo xtask package out
      - uses: actions/upload-artifact@v6
        with:
          name: belvedere
          path: dist/*.zip
          if-no-files-found: error
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" "dist/belvedere-${GITHUB_REF_NAME#v}.zip" --draft --generate-notes
