#!/usr/bin/env bash
# fetch_sources.sh FOLDER: puts Debian's sources of the engine's dependencies there, for from_source.cmake.
# It asks the archives that apt already uses, and changes nothing in the system.
set -euo pipefail

folder=$(realpath -m "$1")
[[ ! -e $folder/complete ]] || exit 0
mkdir -p "$folder"/{apt/lists/partial,apt/parts,include}
cd "$folder/apt"

# shellcheck disable=SC2016 # apt fills these in.
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u >sources.list
apt=(apt-get -qq -o Dir::Etc::sourcelist="$PWD/sources.list" -o Dir::Etc::sourceparts="$PWD/parts"
  -o Dir::State::lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" source --download-only abseil boost1.74 libzstd qhull

for pair in abseil:abseil libzstd:zstd qhull:qhull; do
  rm -rf "../${pair#*:}"
  dpkg-source --no-check --no-copy -q -x "${pair%:*}"_*.dsc "../${pair#*:}"
done
tar -C .. -xf boost*.orig.tar.xz --wildcards '*/libs/context/src/*'

# These are the same for every platform. The rest of /usr/include is not, so it must stay out of sight.
ln -sf /usr/include/{boost,glm,simde,xxhash.h} ../include
ln -sfn /usr/src/googletest ../googletest
cd ..
rm -r apt
touch complete
