#!/usr/bin/env bash
# Builds the Dockerfile with Buildah, and follows the README's walk-through with the image's programs. It needs root,
# but no container engine and no registry: the base comes from the Debian mirror that this machine uses.
# shellcheck source=tests/deploy/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/checks.sh"

readonly WORK=$PWD/build/image-check
readonly BUILDAH=(buildah --root "$WORK/storage" --runroot "$WORK/run" --storage-driver vfs)
export BUILDAH_ISOLATION=chroot

build_base() {
  local mirror container
  # shellcheck disable=SC2016 # The variable is apt's.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p)
  container=$("${BUILDAH[@]}" from scratch)
  debootstrap --variant=minbase bookworm "$("${BUILDAH[@]}" mount "$container")" "$mirror" >"$folder/base.log" ||
    fail "debootstrap failed: $(tail "$folder/base.log")"
  "${BUILDAH[@]}" commit --quiet --rm "$container" base
}

build_image() {
  local cache
  mkdir -p "$WORK"
  "${BUILDAH[@]}" inspect --type image base >/dev/null 2>&1 || build_base
  "${BUILDAH[@]}" rm --all >/dev/null
  cache=$(ccache --get-config cache_dir)
  mkdir -p "$cache"
  "${BUILDAH[@]}" bud --format docker --pull-never --build-arg BASE=localhost/base --tag airlane \
    --volume "$cache:/root/.cache/ccache" . >"$folder/build.log" 2>&1 || fail "$(tail -n 40 "$folder/build.log")"
  "${BUILDAH[@]}" rmi --prune >/dev/null
}

# The lines of the walk-through after the server has started: commands, each with what it prints.
walk_through() {
  sed -n '/^## Walk-through/,/^## Manual/s/^    //p' README.md | sed '1,/^\$ airlane-server/d'
}

without_times() {
  sed -E 's/[0-9.]+ (µs|s)\b/TIME/'
}

# As the image's user, with its variables.
in_image() {
  "${BUILDAH[@]}" run --volume "$folder/work:/work" --volume "$folder/data:/data" --workingdir /work "$container" -- "$@"
}

airlane() {
  in_image airlane "$@"
}

follow_readme() {
  local line
  ip link set lo up
  install -d -o 10001 "$folder/work" "$folder/data"
  container=$("${BUILDAH[@]}" from --pull-never localhost/airlane)
  [[ $(in_image id -u) == 10001 ]] || fail "the image does not run as its own user"
  start server in_image airlane-server --allow-unauthenticated
  await server in_image airlane-ready
  while read -r line; do
    echo "$line"
    (cd "$folder/work" && eval "${line#$ }" </dev/null)
  done < <(walk_through | grep '^\$ ') >"$folder/printed"
  diff <(walk_through | without_times) <(without_times <"$folder/printed") ||
    fail "the image does not print what the README shows"
  [[ -s $folder/data/worlds.sqlite ]] || fail "the image keeps no worlds in /data"
  "${BUILDAH[@]}" rm "$container" >/dev/null
  echo "The image serves the README's walk-through."
}

((EUID == 0)) || fail "run this as root"
if [[ ${1:-} == --follow-readme ]]; then
  follow_readme
else
  build_image
  # The image's ports are then its own, and its programs end with the script.
  unshare --net --pid --fork --mount-proc "$0" --follow-readme
fi
