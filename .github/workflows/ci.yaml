name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # The runner's own MySQL packages conflict with the MariaDB that the tests install.
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: node scripts/check-package.js

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag myriad .
      - run: docker run --rm myriad --version

  chart:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: azure/setup-helm@v4
      - run: helm lint --strict charts/myriad
      - run: helm package charts/myriad
      - uses: actions/upload-artifact@v4
        with:
          name: chart
          path: myriad-*.tgz
