# Needs your own Linux runners, on which `bxshef doctor --require stand` passes.
# Each run pays for agent sessions, so it starts only once the variable BXSHEF_STAND is "on".
name: stand

on:
  schedule:
    - cron: '17 2 * * 1'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    if: vars.BXSHEF_STAND == 'on'
    runs-on: [self-hosted, linux]
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: __repository__
          ref: __ref__
          path: .bxshef/tool
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - run: node .bxshef/tool/scripts/setup.js
      # A shard has only a part of the verdict; the merge gives the whole, and fails if a part is missing.
      - run: node .bxshef/tool/bin/run.js stand run --shard "$SHARD" --out stand-results
        continue-on-error: true
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          # No event above checks out a fork's code.
          BXSHEF_TRUST_CONFIG: '1'
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: stand-results
          include-hidden-files: true
          if-no-files-found: error

  merge:
    needs: shard
    if: ${{ !cancelled() && vars.BXSHEF_STAND == 'on' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          repository: __repository__
          ref: __ref__
          path: tool
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - run: node tool/scripts/setup.js
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: node tool/bin/run.js stand merge shards/* --out stand-results
      - if: ${{ !cancelled() }}
        run: node tool/bin/run.js report --stand stand-results --out stand-results/report.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: stand-results
          path: stand-results
