# shellcheck shell=bash
set -euo pipefail

# The paths input has one a line.
paths=()
while read -r path; do
  path=${path%$'\r'}
  [[ -z $path ]] || paths+=("$path")
done <<<"${PATHS:-}"

# Each use of the action in a job gets files of its own.
scratch() { mktemp -d "$RUNNER_TEMP/agentcard.XXXXXX"; }

output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

# plainly runs a command whose output holds text from cards, which the runner must not take for workflow commands.
plainly() {
  local token status=0
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "::stop-commands::$token"
  "$@" 2>&1 || status=$?
  echo "::$token::"
  return "$status"
}
