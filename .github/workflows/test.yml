name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: make test
      - run: make lint

  install:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, python: "3.11", from: wheel, versions: lowest}
          - {os: ubuntu-latest, python: "3.11", from: clone, versions: newest}
          - {os: ubuntu-latest, python: "3.15", from: git, versions: newest}
          - {os: windows-latest, python: "3.15", from: wheel, versions: newest, only: not instructor}
          - {os: macos-latest, python: "3.15", from: wheel, versions: newest, only: not instructor}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: python -m pip install --constraint requirements.lock hatchling pytest uv
      - run: python -m pytest tests/install/test_installed.py -k "$ONLY"
        shell: bash
        env:
          INSTALL_PYTHON: ${{ matrix.python }}
          INSTALL_FROM: ${{ matrix.from }}
          INSTALL_VERSIONS: ${{ matrix.versions }}
          ONLY: ${{ matrix.only }}
