name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  without-a-gpu:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"] # the oldest that works, and Colab's
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      # The runner has Chromium and npm. It has no nvcc, so the .cu files are skipped aloud.
      - run: python3 tasks.py test
