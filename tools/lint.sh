# shellcheck shell=bash
# ./dev lint: the quickest checks come first.

# list_files ARRAY GIT_ARG...: fails if git does, so that an empty list cannot pass for a clean one.
list_files() {
  local found
  found=$(git "${@:2}")
  mapfile -t "$1" <<<"$found"
}

lint_with_ruff() {
  .venv/bin/ruff check
  .venv/bin/ruff format --check
}

# in_web PROGRAM ARG...: runs a program of the web page's packages, in its folder.
in_web() { (cd web && "node_modules/.bin/$1" "${@:2}"); }

lint_with_tidy() {
  install_build_tools
  install_tidy
  cmake --preset lint >/dev/null
  cmake --build build/lint --target commit page >/dev/null  # These targets generate source files.
  .venv/bin/python tools/tidy.py build/lint "$@"
}

cmd_lint() {
  local sources scripts
  [[ $* == "" || $* == --fix ]] || usage
  trap print_stage_times EXIT
  stage "installing the linters" install_lint_tools
  list_files sources grep --untracked -l '' -- '*.cc' '*.h'
  list_files scripts grep --untracked -lE '^#!/usr/bin/env bash|^# shellcheck shell='
  if [[ $* == --fix ]]; then
    clang-format-19 -i "${sources[@]}"
    .venv/bin/ruff check --fix-only --quiet
    .venv/bin/ruff format --quiet
    in_web prettier --write --log-level=warn .
  fi
  stage ruff lint_with_ruff
  stage clang-format clang-format-19 --dry-run --Werror "${sources[@]}"
  stage shellcheck shellcheck --external-sources "${scripts[@]}"
  stage Prettier in_web prettier --check --log-level=warn .
  stage tsc in_web tsc
  stage ESLint in_web eslint --max-warnings=0
  stage mypy .venv/bin/mypy
  stage "the manual's links" cmd_docs
  stage clang-tidy lint_with_tidy "${sources[@]}"
}
