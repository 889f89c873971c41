# .ci/run checks a change on Linux. This runs the same tests on macOS.
name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # e2e/compat builds each release from the history
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # The runner has the other tools: git, curl, Node and OpenSSH.
      - run: brew install tmux
      - run: go vet ./...
      - run: AGENTTUI_TEST_STRESS=1 go test -timeout 30m ./...
