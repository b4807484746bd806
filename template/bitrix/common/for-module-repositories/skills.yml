# Copy this to .github/workflows/ of each module that the skills describe. A rename in the module then fails there, on
# the commit that made it. Replace OWNER/skills with the skills repository; a private one also needs "token".
name: skills

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      # The skills go at the root, so that their .bxshef.json and its baseline apply.
      - uses: actions/checkout@v7
        with:
          repository: OWNER/skills
      - uses: actions/checkout@v7
        with:
          path: module
      # If the skills also name other modules of the same vendor, check those out too and list them in "code".
      - uses: __repository__@__ref__
        with:
          code: module
