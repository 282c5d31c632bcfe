#!/usr/bin/env bash
# Compares the cards with the base, writes the job's summary, and fails as diff does.
# shellcheck source-path=SCRIPTDIR
source "$GITHUB_ACTION_PATH/.github/action/common.sh"

commit() { git rev-parse --verify --quiet --end-of-options "$1^{commit}"; }

base=${BASE:-$EVENT_BASE}
if [[ -z $base ]]; then
  echo "This event has no base, so the cards are not compared."
  exit 0
fi
# A pull request is checked out merged into its base branch, which may have moved on since the event.
if [[ -z $BASE && $GITHUB_EVENT_NAME == pull_request && $(commit HEAD) == "$GITHUB_SHA" ]]; then
  parent=$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p')
  [[ $parent != *$'\n'* ]] || base=${parent%%$'\n'*}
fi
if ! id=$(commit "$base" || commit "origin/$base"); then
  fetch=(git fetch --quiet --no-tags)
  [[ $(git rev-parse --is-shallow-repository) == false ]] || fetch+=(--depth=1)
  "${fetch[@]}" --end-of-options origin "$base"
  id=$(commit FETCH_HEAD)
fi
# What the base gained after the branch left it is not the branch's change.
[[ -n $BASE ]] || id=$(git merge-base "$id" HEAD || echo "$id")

report=$(scratch)/changes.md
compare() {
  local status=0
  "$AGENTCARD" diff --against "$id" --format markdown --fail-on "$FAIL_ON" -- "${paths[@]}" >"$report" || status=$?
  tee -a "$GITHUB_STEP_SUMMARY" <"$report"
  [[ ! -s $report ]] || output diff-file "$report"
  return "$status"
}
plainly compare
