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
          # The oldest glibc that is supported, 2.35.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, file: libbelvedere.so }
          - { os: windows-2022, target: x86_64-pc-windows-msvc, file: belvedere.dll }
          - { os: macos-15, target: aarch64-apple-darwin, file: libbelvedere.dylib }
          - { os: macos-15-intel, target: x86_64-apple-darwin, file: libbelvedere.dylib }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      # So that players need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - name: Compare the golden hashes
        run: |
          cargo test --release --locked --target "$TARGET" --package belvedere-core --test core golden | tee golden.log
          grep "test result: ok. [1-9]" golden.log
      - run: cargo build --release --locked --target "$TARGET" --package belvedere-godot
      - uses: actions/upload-artifact@v4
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
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          path: out
      - name: Make the macOS library universal
        run: |
          lipo -create out/library-*-apple-darwin/libbelvedere.dylib -output out/libbelvedere.dylib
          codesign --force --sign - out/libbelvedere.dylib
          cp out/library-*/libbelvedere.so out/library-*/belvedere.dll out/
      - run: cargo xtask package out
      - uses: actions/upload-artifact@v4
        with:
          name: belvedere
          path: dist/*.zip
          if-no-files-found: error
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" "dist/belvedere-${GITHUB_REF_NAME#v}.zip" --draft --generate-notes
