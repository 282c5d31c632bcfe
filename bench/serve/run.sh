#!/usr/bin/env bash
# Loads package publish and `agentcard serve` with wrk, against the Go SDK's static handler and the
# JavaScript SDK's on express. The servers take turns, and each ratio is the median over the rounds.
# Needs wrk, Node and `npm ci`. Usage: run.sh [CARD...]
set -euo pipefail
cards=()
for card; do cards+=("$(realpath "$card")"); done
cd "$(dirname "$0")/../.."
((${#cards[@]})) || cards=(examples/recipe.json examples/invoices-dual.json)
rounds=${ROUNDS:-7} path=/.well-known/agent-card.json work=$(mktemp -d)
stop() {
  local servers
  servers=$(jobs -p)
  [[ -z $servers ]] || { kill $servers; wait $servers; } 2>/dev/null || true
}
trap 'stop; rm -rf "$work"' EXIT
go build -o "$work" ./cmd/agentcard ./bench/serve
mkfifo "$work/urls"
exec 3<>"$work/urls"

rate() { wrk -t1 -c32 -d1s "$1$path" | awk '/Non-2xx|Socket errors/ { exit 1 } /^Requests.sec/ { print $2 }'; }
median() { awk "{ print $1 }" "$work/rates" | sort -g | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'; }

for card in "${cards[@]}"; do
  cp "$card" "$work/card.json"
  "$work/serve" "$card" >&3 2> >(grep -v "failed to write" >&2) & # the SDK logs each connection that wrk drops
  read -rt 30 -u 3 sdk
  read -rt 30 -u 3 handler
  "$work/agentcard" serve "$work/card.json" --addr 127.0.0.1:0 --fail-on never >&3 2>/dev/null &
  read -rt 30 -u 3 command
  node bench/serve/express.js "$card" >&3 &
  read -rt 30 -u 3 express

  for _ in $(seq 0 "$rounds"); do
    for url in "$handler" "$sdk" "$command" "$express"; do rate "$url"; done | paste -s
  done | tail -n +2 >"$work/rates" # the first round warms Node up
  echo "$card, $(wc -c <"$card") bytes"
  column=0
  for name in 'package publish' 'Go SDK' 'agentcard serve' 'JavaScript SDK'; do
    column=$((column + 1))
    printf '  %-16s %7.0f requests/s  %5.2fx the Go SDK  %5.1fx the JavaScript SDK\n' "$name" \
      "$(median "\$$column")" "$(median "\$$column / \$2")" "$(median "\$$column / \$4")"
  done
  stop
done

cp examples/recipe.json "$work/card.json"
"$work/agentcard" serve "$work/card.json" --addr 127.0.0.1:0 >&3 2>/dev/null &
read -rt 30 -u 3 command
for ((edit = 0; ; edit++)); do # in place, and in two parts
  { head -c 400 examples/recipe.json | sed "s/\"name\": \"/&$edit /"; sleep 0.02; tail -c +401 examples/recipe.json; } >"$work/card.json"
  sleep 0.03
done &
wrk -t1 -c32 -d5s -s bench/serve/whole.lua "$command$path" | tail -n 1
