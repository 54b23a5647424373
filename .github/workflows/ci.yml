name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

# PowerShell would read the commas in a list of steps as an array.
defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            steps: lint,types,knip,build,unit,conformance,e2e
          # The other core tests and specs use D-Bus, /proc and POSIX signals.
          - os: macos-latest
            steps: types,build,e2e packaged approval conversation investigation
          - os: windows-latest
            steps: types,build,e2e packaged approval conversation investigation
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - name: Install what the tests run on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb xauth gnome-keyring dbus bubblewrap socat ripgrep libgtk-3-0t64 libnss3 \
            libasound2t64 libgbm1 fonts-liberation fonts-noto-color-emoji
          # Chromium's sandbox and bubblewrap both need user namespaces.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: node scripts/test.js ${{ matrix.steps }}
      - run: npm run test:install
      - run: npm run package
      - uses: actions/upload-artifact@v7
        with:
          name: foyer-${{ runner.os }}
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
          if-no-files-found: ignore
