- id: bxshef-lint
  name: bxshef lint
  description: Check that Agent Skills are well formed and true to their code
  entry: bxshef lint
  language: node
  language_version: '26'
  # Earlier releases cannot install a hook with npm 12.
  minimum_pre_commit_version: 4.7.0
  # A skill breaks on a change to the code too, and rules look at the whole set.
  pass_filenames: false
  always_run: true
