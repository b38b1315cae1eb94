name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch: # builds and checks, and publishes nothing

permissions:
  contents: read

jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12 # the .deb depends on its libraries, or on later ones
    steps:
      - run: apt-get update && apt-get install -y git make
      - uses: actions/checkout@v5
      - run: make -j"$(nproc)" deps check
      - run: make -j"$(nproc)" deb npm
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: |
            build/*.deb
            build/*.tar.gz
            build/npm/*.tgz

  macos:
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: python3 -m venv "$RUNNER_TEMP/python" && "$RUNNER_TEMP/python/bin/pip" install pytest pytest-xdist pytest-timeout jsonschema pyyaml
      - run: make -j3 deps check PYTHON="$RUNNER_TEMP/python/bin/python"
      - run: make -j3 npm
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: |
            build/*.tar.gz
            build/npm/*.tgz

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with: {path: artifacts}
      - name: Gather the files and their checksums
        run: |
          version=${GITHUB_REF_NAME#v}
          grep -qF "CU_VERSION \"$version\"" include/cu/base.h
          make formula BUILD=release \
            SOURCE_URL="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME/cu-tools-$version.tar.gz"
          find artifacts -type f -exec cp {} release \;
          (cd release && sha256sum -- *) > SHA256SUMS
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes release/* SHA256SUMS
