name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: [lint, demo, test, interop]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Allow the user namespaces that bubblewrap needs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Let QEMU use KVM
        run: |
          echo 'KERNEL=="kvm", MODE="0666"' | sudo tee /etc/udev/rules.d/99-kvm.rules
          sudo udevadm control --reload-rules
          sudo udevadm trigger --settle --name-match=kvm
      - if: matrix.target == 'interop'
        uses: mamba-org/setup-micromamba@v2
      - run: make ${{ matrix.target }}

  # Hosted Macs cannot start a virtual machine, so theirs is only built and signed.
  dist:
    strategy:
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the version comes from the tags
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make dist GOFLAGS=-trimpath
      - if: runner.os == 'macOS'
        run: codesign --display --entitlements - bin/emaildrop | grep com.apple.security.virtualization
      - uses: actions/upload-artifact@v4
        with:
          name: emaildrop-${{ runner.os }}
          path: dist/
