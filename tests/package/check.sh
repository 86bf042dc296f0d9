#!/usr/bin/env bash
# check.sh PACKAGE.deb: uses the package as a newcomer would, away from the checkout, and runs every example
# against its server. It unpacks the package, so it needs no root and leaves the machine as it was.
set -euo pipefail

package=$(realpath "$1")
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tests/package/scratch.sh
source "$checkout/tests/package/scratch.sh"

# builds_examples FOLDER CMAKE_OPTION...
builds_examples() {
  cmake -S examples -B "$@" -G Ninja --log-level=WARNING >/dev/null
  cmake --build "$1" --parallel "$(nproc)" --target embedded game-loop >build.log || fail "$(<build.log)"
  prints 'wall: 90\..*balloon too: 9[01]\.' "$1/embedded"
  prints 'all 3 bats have arrived' "$1/game-loop" "$AIRLANE_SERVER" sky
  prints 'all 3 bats have arrived' "$1/game-loop" embedded:sky.airmap sky
  grep -q -- -ffp-contract=off <(ninja -C "$1" -t commands embedded | grep 'embedded\.cc\.o -c') ||
    fail "-ffp-contract=off does not reach the examples"
}

dpkg-deb --extract "$package" root
PATH=$folder/root/usr/bin:$PATH
protos=$folder/root/usr/share/airlane/proto
prints 'libgrpc\+\+' dpkg-deb --field "$package" Depends
prints '^ExecStart=airlane-server$' grep ExecStart root/usr/lib/systemd/system/airlane-server.service
for program in airlane airlane-server; do
  prints "^$(dpkg-deb --field "$package" Version)$" $program --version
  prints "Examples:.*  $program " $program --help
done

start_server airlane-server

printf 'v 0 1 0\nv 100 1 0\nv 100 1 100\nv 0 1 100\nf 1 2 3 4\n' >floor.obj
prints 'baked' airlane bake floor.obj -o sky.airmap --voxel-size 1 --bounds 0,0,0,100,100,100
prints 'map sky' airlane map upload sky sky.airmap
prints 'world w' airlane world create w --map sky
prints 'complete: length 50\.00' airlane route --world w --from 10,10,10 --to 40,50,10

manual=root/usr/share/doc/airlane
for page in "$manual"/README.md "$manual"/docs/*.md; do
  while read -r link; do
    [[ -e $(dirname "$page")/$link ]] || fail "$page has a dead link to $link"
  done < <(grep -oP '\]\(\K[^)#: ]+(?=[)#])' "$page")
done

cp -r "$manual/client/examples" .
mkdir generated
protoc -I "$protos" --python_out=generated --grpc_python_out=generated \
  --plugin=protoc-gen-grpc_python="$(command -v grpc_python_plugin)" "$protos"/airlane/v1/*.proto
PYTHONPATH=generated prints 'COMPLETE: 8[34] m.*COMPLETE: 80 m' \
  /usr/bin/python3 examples/python/route.py "$AIRLANE_SERVER" sky

npm --prefix examples/node ci --omit=dev --no-audit --no-fund --loglevel=error >/dev/null
prints 'COMPLETE: 8[34] m.*COMPLETE: 8[12] m' node examples/node/route.js "$AIRLANE_SERVER" sky "$protos"

headers=root/usr/include/airlane
while read -r header; do
  g++ -std=c++20 -fsyntax-only -I "$headers" -x c++ - <<<"#include \"$header\"" || fail "$header does not stand alone"
done < <(find "$headers" -name '*.h' -printf '%P\n')

cc -std=c99 -I root/usr/include examples/c/drones.c -o drones "$(find "$folder/root" -name libairlane.so)" \
  -Wl,-rpath,"$(find "$folder/root" -name libairlane.so -printf %h)"
prints 'all 20 drones have arrived' ./drones
prints 'all 20 drones have arrived' ./drones "$AIRLANE_SERVER"

builds_examples installed -D CMAKE_PREFIX_PATH="$folder/root/usr"
CCACHE_BASEDIR=$folder builds_examples fetched -D AIRLANE_GIT="file://$checkout" -D CMAKE_CXX_COMPILER_LAUNCHER=ccache
