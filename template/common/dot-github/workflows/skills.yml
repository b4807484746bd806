name: skills

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      # To check class names too, check your library out into a directory and name it in "code" below. That is needed
      # as soon as .bxshef.json names a library outside this repository.
      - uses: __repository__@__ref__
        with:
          code: ''
          # Empty, so that "eval.min" in .bxshef.json applies (0.9 unless it is set).
          min-selection: ''
          # Without this secret, as in a fork, only lint can fail the job.
          eval-key: ${{ secrets.BXSHEF_EVAL_KEY }}
          eval-url: ${{ vars.BXSHEF_EVAL_URL }}
          eval-model: ${{ vars.BXSHEF_EVAL_MODEL }}
