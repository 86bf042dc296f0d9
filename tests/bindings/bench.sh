#!/usr/bin/env bash
# Times one batch of paths through C++ and each binding. Godot goes first, since it makes the map and the trips.
# Each program prints its least time of 15 batches, and they take turns for five rounds.
set -euo pipefail

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tests/package/scratch.sh
source "$checkout/tests/package/scratch.sh"
cp -r "$checkout/tests/bindings" csharp
NUGET_PACKAGES=$folder/nuget dotnet build csharp -c Release -o out --source "$checkout/build" >build.log ||
  fail "$(<build.log)"

for _ in 1 2 3 4 5; do
  "$checkout/tests/godot/godot.sh" bench "$folder" 2>&1 | grep ' ms$'
  "$checkout/build/bin/airlane-bench-batch"
  PYTHONPATH=$checkout/build/python /usr/bin/python3 -B "$checkout/tests/bindings/batch.py"
  dotnet out/Batch.dll
done >times.txt

sort -k1,1 -k2,2n times.txt | awk '
  { times[$1, ++count[$1]] = $2 }
  END {
    for (name in count) {
      printf "%-14s %7.2f ms", name, times[name, 3]
      print name ~ /agents/ ? "" : sprintf("  %.2f of C++", times[name, 3] / times["C++", 3])
    }
  }' | sort
