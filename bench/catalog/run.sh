#!/usr/bin/env bash
# Times import and requests on SQLite, and on a PostgreSQL of its own with default settings.
# Usage: bench/catalog/run.sh [AGENTS...]
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
chmod 755 "$work"
mkdir "$work/postgres"
bin=$(dirname "$(realpath "$(command -v pg_ctl || ls /usr/lib/postgresql/*/bin/pg_ctl | tail -1)")")
as=()
if ((EUID == 0)); then # PostgreSQL refuses to run as root
  as=(runuser -u nobody --)
  chown nobody "$work/postgres"
fi
postgres() { (cd "$work" && "${as[@]}" "$bin/$1" "${@:2}" >/dev/null); }
trap 'postgres pg_ctl stop -D "$work/postgres" -m immediate; rm -r "$work"' EXIT

go build -o "$work/" ./cmd/agentcard ./bench/cards ./bench/catalog
port=$(node -e 'const s = require("net").createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close() })')
postgres initdb -D "$work/postgres" --auth=trust --username=postgres --encoding=UTF8
postgres pg_ctl start -D "$work/postgres" -l "$work/postgres/log" -o "-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories="

(($#)) || set -- 2000 100000
for agents; do
  "$work/cards" -n "$agents" "$work/$agents"
  postgres createdb -h 127.0.0.1 -p "$port" -U postgres "agents$agents"
  for db in "$work/$agents.db" "postgres://postgres@127.0.0.1:$port/agents$agents?sslmode=disable"; do
    echo "== $agents agents, $([[ $db == postgres:* ]] && echo PostgreSQL || echo SQLite)"
    "$work/catalog" -agentcard "$work/agentcard" -cards "$work/$agents" -db "$db"
  done
done
