#!/usr/bin/env bash
# Writes the findings as SARIF and as annotations, and fails as lint does.
# shellcheck source-path=SCRIPTDIR
source "$GITHUB_ACTION_PATH/.github/action/common.sh"

sarif=$(scratch)/agentcard.sarif
# The second run gives the same errors and the same verdict.
"$AGENTCARD" lint --format sarif -- "${paths[@]}" >"$sarif" 2>/dev/null || true
[[ ! -s $sarif ]] || output sarif-file "$sarif"
"$AGENTCARD" lint --format github --fail-on "$FAIL_ON" -- "${paths[@]}"
