# A tag such as v0.2.0 makes a draft release with an archive for each system, and publishes the playground.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Check that the tag names this version
        run: |
          id=$(cargo pkgid --package sinclair)
          test "$GITHUB_REF_NAME" = "v${id##*[#@]}"
      - run: web/build
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: web/dist/*.html
      - name: Gather the site
        run: |
          mkdir site
          cp web/dist/index.html LICENSE-MIT LICENSE-APACHE site
          tools/notices wasm32-unknown-unknown site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  archive:
    needs: page
    strategy:
      matrix:
        include:
          # A Linux program needs a C library as new as the one that it was built with.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: web/dist
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: tools/release --keep-page ${{ matrix.target }}
      - name: Run the bundled programs' golden tests
        run: cd target/archives/*/ && ./sinclair test programs
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: |
            target/archives/*.tar.gz
            target/archives/*.zip

  release:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - run: sha256sum sinclair-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes sinclair-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  publish-page:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
