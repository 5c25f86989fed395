# shellcheck shell=bash
_heliostat() {
  local word words=()
  # Bash makes a word of the "=" in --flag=value.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [[ $word == = ]] || words+=("$word")
  done
  [[ $word != = ]] || words+=("")
  mapfile -t COMPREPLY < <("$1" internal complete "${words[@]}" 2>/dev/null)
}
complete -o default -F _heliostat heliostat
