#!/usr/bin/env bash
# godot.sh (lint | test ADDON.zip | bench FOLDER | screenshots FOLDER) [WORD]
# Runs Godot in a new project, away from the checkout. Any error that Godot prints fails it.
# WORD picks the tests whose names have it.
set -euo pipefail

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
mode=$1
given=$(realpath "${2:-.}")
# shellcheck source=tests/package/scratch.sh
source "$checkout/tests/package/scratch.sh"
export XDG_CONFIG_HOME=$folder/config XDG_DATA_HOME=$folder/data

cp -r "$checkout/tests/godot" project
if [[ $mode == test && -f $given ]]; then
  unzip -q "$given" -d project
else
  cp -r "$checkout/build/godot/addons" project
fi

godot() {
  timeout 600 "${display[@]}" "$AIRLANE_GODOT" --path project "$@" 2>&1 | tee godot.log >&2
  if grep -Eq 'ERROR|leaked|FAILED' godot.log; then fail "Godot printed errors"; fi
}

display=()
(godot --headless --import 2>/dev/null) || fail "$(<godot.log)"
case $mode in
  lint) godot --headless -s lint.gd ;;
  test)
    start_server "$checkout/build/bin/airlane-server"
    godot --headless --fixed-fps 60 -s suite.gd -- "${3:-test_}"
    godot --headless --editor -- editor
    ;;
  bench) godot --headless -s bench.gd -- "$given" ;;
  screenshots)
    display=(xvfb-run -a -s '-screen 0 1600x900x24')
    godot --audio-driver Dummy --resolution 1600x900 --editor -- editor "$given/godot-editor.png"
    godot --audio-driver Dummy --fixed-fps 60 -s sample_picture.gd -- "$given/godot-sample.png"
    ;;
esac
