#!/usr/bin/env bash
# Times `agentcard lint` on 10,000 cards against two JSON Schema validators, in one run.
# Needs hyperfine, GNU time and Node. The peers check the official 0.3 schema if
# AGENTCARD_SHARED names a folder with schemas/a2a-0.3.0.json, and otherwise our equivalent.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=${BENCH_DIR:-$(mktemp -d)}
[[ -n ${BENCH_DIR:-} ]] || trap 'rm -rf "$work"' EXIT

mkdir -p "$work/cards"
go build -o "$work/agentcard" ./cmd/agentcard
go run ./bench/lint "$work/cards"
cd "$work"
npm install --prefix . --silent --no-audit --no-fund --ignore-scripts ajv-cli@5 @sourcemeta/jsonschema@16.11
if [[ -n ${AGENTCARD_SHARED:-} ]]; then
  node -p 'JSON.stringify({...require(process.argv[1]), allOf: [{$ref: "#/definitions/AgentCard"}]})' \
    "$AGENTCARD_SHARED/schemas/a2a-0.3.0.json" >schema.json
else
  ./agentcard schema --spec 0.3 >schema.json
fi
# The native program, without the Node launcher that npm puts before it.
sourcemeta=$(find node_modules/@sourcemeta -type f -iname "jsonschema-$(uname -s)-$(uname -m)")
chmod +x "$sourcemeta"

echo "$(cat cards/*.json | wc -c) bytes in 10,000 files"
time_them() { hyperfine --shell=none --ignore-failure --output=pipe --warmup 2 "$@" 2>/dev/null; }
time_them --runs 10 './agentcard lint cards' "node_modules/.bin/ajv validate --strict=false -s schema.json -d cards/*.json"
time_them --runs 10 './agentcard lint --quiet cards' "$sourcemeta validate --fast --continue schema.json cards"
time_them --runs 100 './agentcard lint cards/card-00000.json'
env time -q -f 'Peak memory with full output: %M KB' ./agentcard lint cards >/dev/null || true
