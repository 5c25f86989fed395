# shellcheck shell=bash
# ./dev test: each suite is a function test_NAME, which gives its arguments to the suite's runner.

is_full=false
pytest_selection=(-m "not slow")
has_test_cluster=false
# Every runner adds a line to this file for each test that it skips.
export HELIOSTAT_TEST_SKIPPED_FILE=$PWD/build/skipped-tests

# skip_suite REASON: records that a suite cannot run here, and fails in CI.
skip_suite() {
  echo "$1" >>"$HELIOSTAT_TEST_SKIPPED_FILE"
  [[ -z ${CI:-} ]]
}

# with_pytest CMD ARG...: runs pytest through CMD. Caches are off, because CMD may run it as root.
with_pytest() {
  "$1" "$PWD/.venv/bin/python" -B -m pytest -p no:cacheprovider "${pytest_selection[@]}" "${@:2}"
}

in_test_cluster() { privileged tools/test-cluster exec "$@"; }

# The cluster's node gets the labels of a host in a GKE TPU slice.
start_test_cluster() {
  local gke=cloud.google.com/gke
  has_test_cluster=true
  TEST_CLUSTER_LABELS="$gke-tpu-accelerator=tpu-v5-lite-podslice $gke-tpu-topology=2x4 $gke-nodepool=one" \
    privileged tools/test-cluster up >&2
  load_images .
}

# load_images CHECKOUT
load_images() {
  local name
  for name in heliostat heliostat-submit; do
    privileged tools/test-cluster load-image "$1/build/images/$name.tar" "$name:$(version "$1")" >/dev/null
  done
}

load_newest_ray() {
  install_newest_ray
  HELIOSTAT_TEST_NEWEST_RAY=$(build/newest-ray/bin/python -c 'import ray; print(ray.__version__)')
  export HELIOSTAT_TEST_NEWEST_RAY
  TEST_CLUSTER_RAY=$HELIOSTAT_TEST_NEWEST_RAY privileged tools/test-cluster install >&2
  TEST_CLUSTER_RAY=$HELIOSTAT_TEST_NEWEST_RAY privileged tools/test-cluster load-ray >/dev/null
}

stop_test_cluster() {
  if $has_test_cluster; then privileged tools/test-cluster down; fi
  has_test_cluster=false
}

# side_by_side CMD... -- CMD...: runs the two commands at once, and fails if either does.
side_by_side() {
  local first=() status=0
  while [[ $1 != -- ]]; do
    first+=("$1")
    shift
  done
  "${first[@]}" &
  "${@:2}" || status=$?
  wait $! || status=$?
  return "$status"
}

test_unit() {
  local tests=(build/sanitize/unit_tests --gtest_brief=1) shard=(env GTEST_TOTAL_SHARDS=2)
  stage "building the unit tests" compile sanitize unit_tests
  if (($#)); then
    stage "the unit tests" "${tests[@]}" "$@"
  else
    stage "the unit tests" side_by_side \
      "${shard[@]}" GTEST_SHARD_INDEX=0 "${tests[@]}" -- "${shard[@]}" GTEST_SHARD_INDEX=1 "${tests[@]}"
  fi
}

test_sim() {
  local fast=build/release/simulate sanitized=build/sanitize/simulate
  stage "building the simulator" compile release simulate simulation_tests contract_tests
  if (($#)); then
    stage "the simulator" "$fast" "$@"
    return
  fi
  stage "the contracts, on the simulator's models" \
    env CONTRACT_RAY=model CONTRACT_STORE=model build/release/contract_tests --gtest_brief=1
  stage "the simulator's known races" build/release/simulation_tests --gtest_brief=1
  stage "the simulator" side_by_side \
    "$fast" odd-faults seeds 1-800 crons 1-200 queues 1-100 -- \
    "$fast" even-faults services 1-80 queues 101-200
  stage "building the simulator with the sanitizers" compile sanitize simulate
  stage "the simulator, with the sanitizers" side_by_side \
    "$sanitized" seeds 1-50 services 1-3 queues 1-3 -- \
    "$sanitized" seeds 51-100 services 4-6 queues 4-6
  if $is_full; then
    stage "the simulator, with more seeds" side_by_side \
      "$fast" seeds 801-2000 crons 201-500 queues 201-350 -- "$fast" services 81-200 queues 351-500
    install_pytest
    stage "the planted bugs" with_pytest env tests/sim
  fi
}

test_fuzz() {
  local seeds corpus
  stage "building the fuzzers" compile fuzz fuzzers
  for seeds in tests/fuzz/seeds/*; do
    corpus=build/fuzz/corpus/${seeds##*/}
    mkdir -p "$corpus"
    stage "the fuzzer ${seeds##*/}" env FUZZ_TARGET="${seeds##*/}" build/fuzz/bin/fuzzers \
      -max_total_time=20 -timeout=10 -verbosity=0 -artifact_prefix="$corpus-" "$corpus" "$seeds"
  done
}

test_tools() {
  install_pytest
  install_tidy
  install_docs_tools
  stage "building the programs" compile release all contract_tests
  stage "the tests of the tools" with_pytest env tests/tools "$@"
}

test_local() {
  if ! can_be_root; then
    skip_suite "tests/local: tools/offline needs root or sudo"
    return
  fi
  stage "installing Ray and Flyte" install_test_tools
  if $is_full; then stage "installing what the slow tests need" install_slow_test_tools; fi
  if $is_full; then stage "building the last release" build_last_release; fi
  stage "building the programs" compile release all contract_tests
  stage "the local tests" with_pytest offline tests/local "$@"
}

test_kube() {
  stage "installing Ray and Flyte" install_test_tools
  stage "building the programs" compile release all contract_tests
  if [[ ${HELIOSTAT_TEST_KUBECONFIG:-} ]]; then
    KUBECONFIG=$HELIOSTAT_TEST_KUBECONFIG stage "the Kubernetes tests" with_pytest env tests/kube "$@"
  elif ! can_be_root; then
    skip_suite "tests/kube: the test cluster needs root or sudo"
  elif ! command -v micromamba >/dev/null; then
    skip_suite "tests/kube: $NO_MICROMAMBA"
  else
    stage "installing the test cluster" install_cluster_tools
    stage "building the images" cmd_images
    if $is_full; then stage "installing data-prep-kit" install_data_prep_kit; fi
    if $is_full; then stage "building the last release" build_last_release; fi
    stage "starting the test cluster" start_test_cluster
    if $is_full; then stage "loading the newest Ray" load_newest_ray; fi
    if $is_full; then stage "loading the last release" load_images build/last-release; fi
    if $is_full && [[ ${HELIOSTAT_TEST_FLYTE:-} ]]; then install_flyte_stores; fi
    if $is_full && [[ ${HELIOSTAT_TEST_KUBE_ROUTER:-} ]]; then install_packages ipset; fi
    stage "the Kubernetes tests" with_pytest in_test_cluster tests/kube "$@"
    stop_test_cluster
  fi
}

test_package() {
  stage "writing the packages" ./dev package >&2
  stage "building the unit tests for arm64" compile arm64 unit_tests
  stage "the unit tests, on arm64" qemu-aarch64-static build/arm64/unit_tests --gtest_brief=1
  install_pytest
  install_packages binutils bubblewrap debootstrap fish iproute2 man-db skopeo slirp4netns zsh
  install_cluster_tools
  stage "the package tests" with_pytest privileged tests/package "$@"
}

end_tests() {
  stop_test_cluster
  print_stage_times
  $is_full || echo "The slow tests were left out; ./dev test --full runs them." >&2
  if [[ -s $HELIOSTAT_TEST_SKIPPED_FILE ]]; then
    echo "These tests were skipped:" >&2
    sed 's/^/  /' "$HELIOSTAT_TEST_SKIPPED_FILE" >&2
  fi
}

cmd_test() {
  local suites=(unit sim tools local kube) suite
  if [[ ${1:-} == --full ]]; then
    is_full=true pytest_selection=(--real-ray) suites=(unit sim tools fuzz package local kube)
    shift
  fi
  if (($#)); then
    [[ $1 == @(unit|sim|tools|fuzz|package|local|kube) ]] || usage
    suites=("$1")
    shift
  fi
  mkdir -p build
  : >"$HELIOSTAT_TEST_SKIPPED_FILE"
  trap end_tests EXIT
  for suite in "${suites[@]}"; do "test_$suite" "$@"; done
}
