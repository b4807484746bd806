#!/usr/bin/env bash
# The Action's steps before and after actions/setup-node, which puts its Node on PATH for the rest of the job.
set -euo pipefail

# Has links to the job's own Node programs. Their real directory, such as /usr/bin, would shadow other tools too.
link_directory="$RUNNER_TEMP/bxshef-job-node"

save_job_node() {
  if node "$GITHUB_ACTION_PATH/bin/check-node-version.js" 2> /dev/null; then return; fi
  echo 'missing=true' >> "$GITHUB_OUTPUT"
  command -v node > /dev/null || return 0
  if [ "${RUNNER_OS:-}" = Windows ]; then
    # Git Bash makes no links, and on Windows Node has a directory of its own.
    echo "job-path=$(node -p 'path.dirname(process.execPath)')" >> "$GITHUB_OUTPUT"
    return
  fi
  mkdir -p "$link_directory"
  for name in node npm npx corepack; do
    executable=$(command -v "$name") || continue
    if [ "$executable" != "$link_directory/$name" ]; then ln -sf "$executable" "$link_directory/$name"; fi
  done
  echo "job-path=$link_directory" >> "$GITHUB_OUTPUT"
}

restore_job_node() {
  echo "directory=$(dirname "$(command -v node)")" >> "$GITHUB_OUTPUT"
  if [ -n "$JOB_PATH" ]; then echo "$JOB_PATH" >> "$GITHUB_PATH"; fi
}

"$1_job_node"
