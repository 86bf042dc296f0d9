#!/usr/bin/env bash
# stage.sh: lays out the bindings in build/godot, build/python and build/csharp, each with the libraries that
# it loads. It takes the Windows libraries too, if they have been built.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# Every Linux has these, and OpenSSL should be the one that gets the system's security updates.
readonly SYSTEM_LIBRARIES='/lib(c|m|gcc_s|stdc\+\+|z|ssl|crypto)\.so'

mapfile -t needed < <(ldd build/lib/libairlane.so | awk '$2 == "=>" { print $3 }' | grep -Ev "$SYSTEM_LIBRARIES")

# The Debian packages whose code is in the libraries.
notices() {
  local package
  for package in libabsl-dev libboost-context-dev libc-ares2 libglm-dev libgrpc++-dev libprotobuf-dev \
    libqhull-dev libre2-9 libsimde-dev libxxhash-dev libzstd-dev; do
    printf '==== %s\n\n' "$package"
    cat "/usr/share/doc/$package/copyright" 2>/dev/null || echo "See this Debian package's copyright file."
  done
}

# copy_linux FOLDER
copy_linux() {
  mkdir -p "$1/airlane-libs"
  cp build/lib/libairlane.so "$1"
  cp -L "${needed[@]}" "$1/airlane-libs"
  notices >"$1/THIRD-PARTY.txt"
}

# copy_windows FOLDER NAME...
copy_windows() {
  local name
  for name in "${@:2}"; do
    if [[ -e $name ]]; then install -D -t "$1" "$name"; fi
  done
}

addon=build/godot/addons/airlane
rm -rf "$addon" build/python build/csharp/runtimes
mkdir -p build/godot/addons

cp -r client/godot/addon "$addon"
copy_linux "$addon/bin/linux"
cp build/lib/libairlane_godot.so "$addon/bin/linux"
copy_windows "$addon/bin/windows" build/windows/bin/airlane.dll build/windows/lib/airlane_godot.dll
touch "$addon/bin/linux/airlane-libs/.gdignore"

cp -r client/python build/python
copy_linux build/python/airlane
sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' build/CMakeCache.txt >build/python/VERSION

copy_linux build/csharp/runtimes/linux-x64/native
copy_windows build/csharp/runtimes/win-x64/native build/windows/bin/airlane.dll
