#!/usr/bin/env bash
# Checks that each embedded library needs only its system's libraries, and exports only the C API. Then it builds
# the C example against each, as a user would, and runs it.
set -euo pipefail

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tests/package/scratch.sh
source "$checkout/tests/package/scratch.sh"
cp "$checkout/client/c/airlane.h" "$checkout/client/examples/c/drones.c" .

# only PATTERN WHAT: every line of the input must match.
only() {
  local lines
  lines=$(cat)
  [[ -n $lines ]] || fail "found no $2"
  if grep -Eiv "$1" <<<"$lines"; then fail "those $2 should not be there"; fi
}

for library in "$checkout"/build{,/linux,/arm64}/lib/libairlane.so; do
  nm -D --defined-only "$library" | only ' airlane_[a-z_]+$' exports
done
for port in linux arm64; do
  readelf -d "$checkout/build/$port/lib/libairlane.so" | grep NEEDED |
    only '\[(lib(c|m|gcc_s|stdc\+\+)|ld-linux.*)\.so' libraries
done
cp "$checkout/build/windows/bin/libairlane.dll" .
x86_64-w64-mingw32-objdump -p libairlane.dll >dll.txt
grep 'DLL Name' dll.txt | only '(advapi32|bcrypt|dbghelp|kernel32|msvcrt)\.dll' libraries
sed -n '/Name Pointer\] Table/,/^$/p' dll.txt | grep -F '[ ' | only ' airlane_[a-z_]+$' exports

cc -std=c99 -I . drones.c -o drones -L "$checkout/build/linux/lib" -lairlane
LD_LIBRARY_PATH=$checkout/build/linux/lib prints 'all 20 drones have arrived' ./drones
[[ $(LD_LIBRARY_PATH=$checkout/build/linux/lib ./drones 127.0.0.1:1) =~ 'has no gRPC' ]] ||
  fail "the embedded library does not say why it cannot connect"
x86_64-w64-mingw32-gcc-posix -std=c99 -I . drones.c libairlane.dll -o drones.exe
WINEDEBUG=-all WINEPREFIX=$checkout/build/wine prints 'all 20 drones have arrived' wine drones.exe
