#!/usr/bin/env bash
# Writes a database and a backup for TestWhatEachSchemaStoredStillOpens. Run it once for each release
# that adds a migration, with that release's agentcard on PATH. Usage: make-schema.sh schema-N
set -euo pipefail
mkdir "$1" && cd "$1"
export AGENTCARD_DB=catalog.db
card() { printf '{"name":"%s","description":"nul\\u0000","provider":{"organization":"%s"},"url":"https://agents.example.com/%s","skills":[%s]}\n' "$1" "$2" "$1" "$3"; }
high='{"id":"high","name":"High tide","tags":["sea"]}'

card Tides Acme "$high"',{"id":"low","name":"Low tide"}' >tides-1.json
card Tides Acme "$high" >tides-2.json
for file in tides-1.json tides-2.json; do agentcard catalog import - <$file; done

card 潮汐 海洋 "$high" >served.json
coproc agentcard serve served.json --addr 127.0.0.1:0 --fail-on never
read -r url <&"${COPROC[0]}"
agentcard catalog --allow-net 127.0.0.0/8 import --discover "$url"
kill "$COPROC_PID" && rm served.json

for name in removed purged; do
  card $name Acme "" | agentcard catalog import -
  agentcard catalog remove acme/$name
done
agentcard catalog purge acme/purged
agentcard catalog token create team --role write --namespace acme >token.txt
agentcard catalog backup >backup.jsonl
gzip -9n catalog.db
