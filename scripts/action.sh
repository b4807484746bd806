#!/usr/bin/env bash
# The Action's last step. Inputs arrive in the environment, so none of them is ever read as shell code.
set -euo pipefail

if [ -n "$INPUT_BXSHEF_VERSION" ]; then
  echo '::notice::bxshef-version has no effect: the Action runs the version that "uses" names.'
fi

# Succeeds if the workspace has the commit of this event, and no fork controls that commit.
is_checkout_trusted() {
  local commit
  commit=$(git -c safe.directory="$PWD" rev-parse HEAD 2> /dev/null) || return 1
  case "$GITHUB_EVENT_NAME" in
    push | schedule | workflow_dispatch | release | merge_group) [ "$commit" = "$GITHUB_SHA" ] ;;
    pull_request | pull_request_target)
      [ "$HEAD_REPOSITORY" = "$GITHUB_REPOSITORY" ] && [[ "$commit" = "$GITHUB_SHA" || "$commit" = "$HEAD_SHA" ]]
      ;;
    *) return 1 ;;
  esac
}

flags=(--format github --allow-no-key)
if is_checkout_trusted; then flags+=(--trust-config); fi
if [ -n "$INPUT_DIR" ]; then flags+=("--dir=$INPUT_DIR"); fi
if [ -n "$INPUT_MIN_SELECTION" ]; then flags+=("--min=$INPUT_MIN_SELECTION"); fi
if [ -n "$INPUT_REPEAT" ]; then flags+=("--repeat=$INPUT_REPEAT"); fi
if [ -n "$INPUT_CACHE_DIR" ]; then flags+=("--cache-dir=$INPUT_CACHE_DIR"); fi
while read -r directory; do
  if [ -n "$directory" ]; then flags+=("--code=$directory"); fi
done <<< "$INPUT_CODE"

export BXSHEF_EVAL_KEY="${INPUT_EVAL_KEY:-${BXSHEF_EVAL_KEY:-}}"
if [ -n "$BXSHEF_EVAL_KEY" ]; then
  export BXSHEF_EVAL_URL="${INPUT_EVAL_URL:-${BXSHEF_EVAL_URL:-}}"
fi
# With no key, the model says whose recorded answers count.
export BXSHEF_EVAL_MODEL="${INPUT_EVAL_MODEL:-${BXSHEF_EVAL_MODEL:-}}"

exec node "$GITHUB_ACTION_PATH/bin/run.js" check "${flags[@]}"
