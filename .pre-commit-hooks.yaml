- id: agentcard-lint
  name: lint Agent Cards
  description: Checks each staged card, and fails on an error.
  language: golang
  entry: agentcard lint
  files: &cards (^|/)(agent|[^/]*agent-card[^/]*)\.json$
  exclude: &schemas \.schema\.json$
  require_serial: true

- id: agentcard-fix
  name: repair Agent Cards
  description: Makes the repairs that can't change what the author meant, and fails on an error that is left.
  language: golang
  entry: agentcard lint --fix
  files: *cards
  exclude: *schemas
  require_serial: true

# It looks at the whole tree on every commit, because a hook is given no names of deleted files.
- id: agentcard-diff
  name: check Agent Cards for breaking changes
  description: Fails if a card changed since the last commit in a way that can break its callers.
  language: golang
  entry: agentcard diff
  args: [--against, HEAD, .]
  pass_filenames: false
  always_run: true
