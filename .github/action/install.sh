#!/usr/bin/env bash
# Builds agentcard from the action's own source, unless BINARY names one.
# shellcheck source-path=SCRIPTDIR
source "$GITHUB_ACTION_PATH/.github/action/common.sh"

if [[ -z $BINARY ]]; then
  BINARY=$(scratch)/agentcard$(go env GOEXE)
  GOWORK=off CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$BINARY" ./cmd/agentcard
fi
"$BINARY" version
output binary "$BINARY"
