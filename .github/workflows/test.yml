name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      # Ubuntu forbids the user namespaces that bubblewrap needs.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # The runner's MySQL is in the way of MariaDB.
      - run: sudo apt-get remove -y 'mysql-server*' 'mysql-client*'
      # The tests install system packages and start a Docker engine of their own.
      - run: sudo env "PATH=$PATH" CI=true bash .ci/run

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with:
          dir: example/skills
          code: example/lib/acme.lib

  other-systems:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: Build, and find the faults in the tutorial's project
        run: npm start
      - run: npm link --ignore-scripts
      - name: Lint and eval the example
        working-directory: example
        run: |
          bxshef doctor --require lint
          bxshef lint
          bxshef eval --provider offline --min 0.5
      # In /tmp, which is a link on macOS. On Windows a climb needs WSL.
      - name: Climb
        if: runner.os == 'macOS'
        run: |
          cd "$(mktemp -d /tmp/climb.XXXXXX)"
          bxshef init --tutorial --lang en
          git init -q
          git config user.name bxshef
          git config user.email bxshef@example.com
          git add -A
          git commit -qm Start
          bxshef climb init picks --goal "Every phrase finds its skill" --direction max --target 1 \
            --check "bxshef eval --provider offline --format score" --lock skills/shop-agent/evals
          perl -pi -e 's/on a schedule\./on a schedule, such as every night or once an hour./' skills/shop-agent/SKILL.md
          bxshef climb try "Name the times that people say"
          bxshef climb report
