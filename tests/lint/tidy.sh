#!/usr/bin/env bash
# tidy.sh [PATTERN]: runs clang-tidy on the batches of sources that the release build compiles, or on those whose path
# matches, such as "airlane_search". A batch costs little more than one file, because the headers take the time.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../build"

# The static analyzer enters an included source only if the path of the includer holds the word "UnifiedSource".
# So the batches get a second path, through a link.
mkdir -p lint
ln -sfn .. lint/UnifiedSource
sed -E 's#/build/([a-z/]+/CMakeFiles/[^/]+/Unity/)#/build/lint/UnifiedSource/\1#g' compile_commands.json \
  >lint/compile_commands.json

sed -En 's/^  "file": "(.*)",?$/\1/p' lint/compile_commands.json |
  grep -Ev '\.pb\.cc$|_proto\.dir/' | # What protoc wrote.
  grep -e "${1:-}" |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -p lint --quiet
