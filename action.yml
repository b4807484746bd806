name: bxshef
description: Lint Agent Skills against their code, and check that a model picks the right skill for each phrase
branding:
  icon: check-circle
  color: green

inputs:
  dir:
    description: Directory that contains the skill directories. Found as the CLI finds it when empty.
    default: ''
  code:
    description: Directory with the library's source; several go one to a line.
    default: ''
  eval-key:
    description: Key of an OpenAI-compatible endpoint. Without one, as in a fork, eval goes by recorded answers, or gives no verdict.
    default: ''
  eval-url:
    description: Address of that endpoint. Used only with a key.
    default: ''
  eval-model:
    description: Model to ask.
    default: ''
  min-selection:
    description: The lowest share of right picks that passes. Empty leaves it to .bxshef.json.
    default: '0.9'
  repeat:
    description: Trials of each phrase. Empty leaves it to .bxshef.json.
    default: '3'
  cache-dir:
    description: Committed directory of recorded answers, which give a verdict with no key. Empty leaves it to .bxshef.json.
    default: ''
  bxshef-version:
    description: Has no effect. The version is the ref after the @ in "uses".
    default: ''

runs:
  using: composite
  steps:
    - id: job-node
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action-node.sh" save
    - if: steps.job-node.outputs.missing
      uses: actions/setup-node@v7
      with:
        node-version: 26
        package-manager-cache: false
    # The rest of the job gets its own Node back. The steps below put Node 26 on their own PATH.
    - id: node
      shell: bash
      env:
        JOB_PATH: ${{ steps.job-node.outputs.job-path }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action-node.sh" restore

    # The build needs no node_modules to run, so a job that finds it installs nothing.
    - id: build
      shell: bash
      env:
        NODE_DIRECTORY: ${{ steps.node.outputs.directory }}
      run: PATH="$NODE_DIRECTORY:$PATH" node "$GITHUB_ACTION_PATH/scripts/action-cache.ts" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v6
      with:
        key: ${{ steps.build.outputs.key }}
        path: |
          ${{ steps.build.outputs.root }}/dist
          ${{ steps.build.outputs.root }}/oclif.manifest.json

    - name: Build bxshef
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        NODE_DIRECTORY: ${{ steps.node.outputs.directory }}
      run: PATH="$NODE_DIRECTORY:$PATH" node "$GITHUB_ACTION_PATH/scripts/setup.js"

    - name: Lint and eval
      shell: bash
      env:
        NODE_DIRECTORY: ${{ steps.node.outputs.directory }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_CODE: ${{ inputs.code }}
        INPUT_EVAL_KEY: ${{ inputs.eval-key }}
        INPUT_EVAL_URL: ${{ inputs.eval-url }}
        INPUT_EVAL_MODEL: ${{ inputs.eval-model }}
        INPUT_MIN_SELECTION: ${{ inputs.min-selection }}
        INPUT_REPEAT: ${{ inputs.repeat }}
        INPUT_CACHE_DIR: ${{ inputs.cache-dir }}
        INPUT_BXSHEF_VERSION: ${{ inputs.bxshef-version }}
      run: PATH="$NODE_DIRECTORY:$PATH" bash "$GITHUB_ACTION_PATH/scripts/action.sh"
