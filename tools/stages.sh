# shellcheck shell=bash
# The stages of ./dev test and ./dev lint, and the summary that those print at their end.

stage_times=()
current_stage=

# stage NAME CMD...
stage() {
  current_stage=$1 stage_start=$SECONDS
  echo "dev: starting $current_stage" >&2
  "${@:2}"
  end_stage
  echo "dev: ${stage_times[-1]}" >&2
}

# end_stage [REMARK]
end_stage() {
  stage_times+=("$(printf '%5d s  %s%s' $((SECONDS - stage_start)) "$current_stage" "${1:-}")")
  current_stage=
}

# Call this from a trap on EXIT, so that the times are also printed when a stage fails.
print_stage_times() {
  [[ -z $current_stage ]] || end_stage " (FAILED)"
  printf '%s\n' "" "${stage_times[@]}" "$(printf '%5d s  in all' $SECONDS)" >&2
}
