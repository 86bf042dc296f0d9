# shellcheck shell=bash
# For a check that works away from the checkout. Sourcing it enters a new folder, which goes at the end.

# shellcheck source=tests/deploy/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/../deploy/checks.sh"
cd "$folder"

# prints PATTERN COMMAND...
prints() {
  local pattern=$1 output
  shift
  output=$("$@") || fail "$* failed: $output"
  [[ $output =~ $pattern ]] || fail "$* printed: $output"
  echo "ok: $*"
}

# start_server PROGRAM: sets AIRLANE_SERVER to its address.
start_server() {
  start server "$1" --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 --data-dir data
  await server grep -E 'grpc=[^ ]+ ' server.log
  AIRLANE_SERVER=$(grep -oP -m1 'grpc=\K[^ ]+' server.log)
  export AIRLANE_SERVER
}
