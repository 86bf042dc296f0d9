#!/usr/bin/env bash
# Installs the wheel and the .NET package that `./run package` made, away from the checkout, and runs their examples
# and the C# tests.
set -euo pipefail

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tests/package/scratch.sh
source "$checkout/tests/package/scratch.sh"
start_server "$checkout/build/bin/airlane-server"
cp -r "$checkout/client/examples"/{csharp,python} .
cp -r "$checkout/tests/csharp" csharp-tests

runs_both_ways() {
  prints 'is 30 m long.*all 20 drones have arrived' "$@"
  prints 'is 30 m long.*all 20 drones have arrived' "$@" "$AIRLANE_SERVER"
}

/usr/bin/python3 -m venv --system-site-packages venv
venv/bin/pip install -q --no-index "$checkout"/build/airlane-*.whl
runs_both_ways venv/bin/python python/drones.py
library=$(echo venv/lib/*/site-packages/airlane/libairlane.so)
prints 'airlane-libs/libgrpc\+\+' ldd "$library"
if ldd "$library" | grep -v airlane-libs | grep -E 'absl|cares|proto|re2|upb'; then
  fail "the wheel lacks those libraries"
fi

export NUGET_PACKAGES=$folder/nuget
for project in csharp csharp-tests; do
  dotnet build "$project" -c Release -o "$project/out" --source "$checkout/build" >build.log || fail "$(<build.log)"
done
runs_both_ways dotnet csharp/out/Drones.dll
prints 'all [0-9]+ tests passed' dotnet csharp-tests/out/Tests.dll
dotnet csharp-tests/out/Tests.dll layout >layout.c
prints '' cc -fsyntax-only -I "$checkout/client/c" layout.c

# Mono is the run-time that Unity's editor uses.
mkdir mono
cp -r csharp/out/Airlane.dll csharp/out/runtimes/linux-x64/native/* mono
mcs -r:mono/Airlane.dll -r:Facades/netstandard.dll -out:mono/Tests.exe csharp-tests/*.cs
prints 'all [0-9]+ tests passed' mono mono/Tests.exe
