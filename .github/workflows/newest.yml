name: Newest toolchains

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        target: [test-newest-node, test-newest-rust]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - if: matrix.target == 'test-newest-rust'
        run: rustup update stable && rustup default stable
      - run: make deps
      - run: make -j"$(nproc)" all
      - run: make ${{ matrix.target }}
