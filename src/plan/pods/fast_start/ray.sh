#!/bin/bash
# shellcheck shell=bash
# Runs the image's `ray` command through heliostat_fast_start.py. This folder is first on PATH.
PATH=${PATH#*:}
script=$(type -P ray)
if [[ $script ]] && mapfile -t -n 20 lines <"$script"; then
  if [[ ${lines[0]} == '#!'*python* && ${lines[*]} == *'from ray.scripts.scripts import main'* ]]; then
    read -ra python <<<"${lines[0]#'#!'}"
    exec "${python[@]}" "${0%/*}/heliostat_fast_start.py" "$@"
  fi
  echo "heliostat: Ray starts without fast start, because $script is not Ray's own script." >&2
fi
exec ray "$@"
