name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.14", "3.15"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v7
        with:
          node-version: 26

      - name: Programs for the tests on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap fish ripgrep socat tmux universal-ctags zsh
          # The agents are tested in network namespaces of their own.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          npm install --global @anthropic-ai/claude-code @google/gemini-cli @openai/codex
      - name: Programs for the tests on macOS
        if: runner.os == 'macOS'
        run: brew install fish shellcheck tmux universal-ctags

      - run: python -m pip install --upgrade pip
      # onnxruntime has no build for Python 3.15 yet.
      - run: python -m pip install ".${{ matrix.python == '3.14' && '[semantic]' || '' }}" --group test
      - run: python -m pytest -n auto --dist worksteal

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: make lint
