# shellcheck shell=bash
# What the scripts here share. Each gets an empty $folder, which goes at its end, as do the programs that it starts.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

folder=$(mktemp -d)
started=()

clean_up() {
  local i
  for ((i = ${#started[@]} - 1; i >= 0; i--)); do
    if kill "${started[i]}" 2>/dev/null; then wait "${started[i]}" || true; fi
  done
  rm -rf "$folder"
}
trap clean_up EXIT

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

# start NAME COMMAND...: its output goes to $folder/NAME.log.
start() {
  "${@:2}" >"$folder/$1.log" 2>&1 &
  started+=($!)
}

# await NAME COMMAND...: repeats the command until it succeeds, while the program that was started last runs.
await() {
  local deadline=$((SECONDS + 120))
  until "${@:2}" >/dev/null 2>&1; do
    if ((SECONDS > deadline)) || ! kill -0 "${started[-1]}" 2>/dev/null; then
      fail "$1 did not start: $(tail "$folder/$1.log")"
    fi
    sleep 0.1
  done
}
