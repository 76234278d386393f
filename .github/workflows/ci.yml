name: CI
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        script:
          - .ci/run
          - ci/build sanitize-threads
          - ci/build sanitize && ci/fuzz 600
          - ci/build scalar
          - ci/build x86-64-v3
          - ci/build power9
          - ci/build power9-v100
          - ci/build power8-clang
          - ci/newest-kokkos
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/cache@v4
        with:
          path: ~/.cache
          key: job-${{ strategy.job-index }}-${{ github.sha }}
          restore-keys: job-${{ strategy.job-index }}-
      - run: ${{ matrix.script }}
