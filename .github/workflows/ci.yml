name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          # `cargo install --git` cannot fetch from a shallow clone.
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      # A newer clippy has new lints, so the version is raised by hand.
      - run: rustup toolchain install 1.95 --no-self-update && rustup default 1.95
      - run: .ci/run
