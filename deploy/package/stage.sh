#!/usr/bin/env bash
# stage.sh BUILD_FOLDER VERSION: lays out the bindings in its godot, python and csharp folders, each with the
# libraries that it loads. It takes the Windows libraries too, if they have been built.
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
cd "$1"

# Every Linux has these, and OpenSSL should be the one that gets the system's security updates.
readonly SYSTEM_LIBRARIES='/lib(c|m|gcc_s|stdc\+\+|z|ssl|crypto)\.so'

mapfile -t needed < <(ldd lib/libairlane.so | awk '$2 == "=>" { print $3 }' | grep -Ev "$SYSTEM_LIBRARIES")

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
  cp lib/libairlane.so "$1"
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

addon=godot/addons/airlane
rm -rf "$addon" python csharp/runtimes
mkdir -p godot/addons

cp -r "$checkout"/client/godot/addon "$addon"
sed '/^!\[/d' "$checkout/docs/godot.md" >"$addon/README.md"
copy_linux "$addon/bin/linux"
cp lib/libairlane_godot.so "$addon/bin/linux"
copy_windows "$addon/bin/windows" windows/bin/libairlane.dll windows/lib/airlane_godot.dll
touch "$addon/bin/linux/airlane-libs/.gdignore"

cp -r "$checkout"/client/python python
copy_linux python/airlane
echo "$2" >python/VERSION

copy_linux csharp/runtimes/linux-x64/native
copy_windows csharp/runtimes/win-x64/native windows/bin/libairlane.dll
