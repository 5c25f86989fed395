# shellcheck shell=bash
# What ./dev installs: Debian 12 packages, and Python packages into .venv.

# The commit of 0.1.0.
LAST_RELEASE=2d3246a
RAY_VERSION=2.54.0
# tests/local/test_ray_versions.py runs on these too, and on the newest.
OLD_RAY_VERSIONS=(2.9.3 2.24.0 2.44.1)

# What is compiled for each processor.
LIBRARY_PACKAGES=(
  libabsl-dev libboost-json1.81-dev libboost-url1.81-dev libboost1.81-dev libcli11-dev libdeflate-dev
  libfmt-dev libgmock-dev libgtest-dev libminizip-dev librapidcheck-dev libspdlog-dev libsqlite3-dev
  libssl-dev libyaml-dev tzdata zlib1g-dev
)

# micromamba's installer puts it in this folder, which is on PATH only in a new shell.
PATH=$PATH:$HOME/.local/bin
NO_MICROMAMBA="micromamba is missing; install it with: bash <(curl -L https://micro.mamba.pm/install.sh)"

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_be_root() { ((EUID == 0)) || command -v sudo >/dev/null; }

# Runs a command as root, with this PATH and the variables that configure the tests.
privileged() {
  local name variables=("PATH=$PATH:/usr/sbin")
  for name in "${!HELIOSTAT_TEST_@}" "${!TEST_CLUSTER_@}"; do variables+=("$name=${!name}"); done
  as_root env "${variables[@]}" "$@"
}

install_packages() {
  local name missing=()
  if ! command -v apt-get >/dev/null; then
    echo "dev: this system has no apt, so ./dev cannot install $*; run it in Debian 12" >&2
    return 1
  fi
  for name in "$@"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  if [[ ${HELIOSTAT_NO_APT:-} ]]; then
    echo "Building Heliostat needs these Debian packages. Install them, and try again:" >&2
    echo "sudo apt install --no-install-recommends ${missing[*]}" >&2
    return 1
  fi
  echo "dev: installing ${missing[*]}" >&2
  as_root apt-get -qq update
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# install_python VENV REQUIREMENT...
install_python() {
  local venv=$1 requirement missing=()
  install_packages python3-venv
  # Debian's Python, because an ordinary user can run it.
  [[ -x $venv/bin/pip ]] || /usr/bin/python3 -m venv "$venv"
  for requirement in "${@:2}"; do
    grep -qsxF "$requirement" "$venv/installed" || missing+=("$requirement")
  done
  ((${#missing[@]})) || return 0
  echo "dev: installing ${missing[*]} into $venv" >&2
  "$venv/bin/pip" install --quiet --disable-pip-version-check "${missing[@]}"
  printf '%s\n' "${missing[@]}" >>"$venv/installed"
}

install_build_tools() {
  local tools=(ccache clang-19 cmake git libclang-rt-19-dev lld-19 ninja-build)
  command -v npm >/dev/null || tools+=(npm)
  install_packages "${tools[@]}" "${LIBRARY_PACKAGES[@]}"
  install_page_packages
}

# What bundles, lints and tests the web page.
install_page_packages() {
  command -v npm >/dev/null || install_packages npm
  ! cmp --silent web/package-lock.json web/node_modules/installed || return 0
  echo "dev: installing the web page's packages into web/node_modules" >&2
  npm --prefix web ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
  cp web/package-lock.json web/node_modules/installed
}

install_browser() {
  install_packages chromium fonts-dejavu-core
  install_python .venv "playwright==1.*"
}

install_docs_tools() { install_python build/mkdocs "mkdocs==1.6.*" "mkdocs-material==9.*"; }

# The tests of upgrading start from this release, which is built from the repository's history.
build_last_release() {
  local root=build/last-release
  [[ $(cat "$root/commit" 2>/dev/null) != "$LAST_RELEASE" ]] || return 0
  rm -rf "$root"
  mkdir -p "$root"
  git archive "$LAST_RELEASE" | tar --extract --directory "$root"
  "$root/dev" images
  echo "$LAST_RELEASE" >"$root/commit"
}

install_tidy() { install_packages clang-tidy-19 clang-tools-19; }

install_ray() {
  install_packages bubblewrap iproute2 slirp4netns
  # Ray Serve 2.54 cannot deploy anything with protobuf 7.
  install_python .venv "ray[serve]==$RAY_VERSION" "protobuf<7"
}

install_pytest() { install_python .venv "pytest==8.*" "pytest-timeout==2.*" "PyYAML==6.*"; }

install_test_tools() {
  install_ray
  install_flyte
  install_pytest
  install_browser
  install_packages curl
  install_python .venv "ray[data]==$RAY_VERSION"
}

# It pins packages that .venv has in other versions.
install_data_prep_kit() { install_python build/data-prep-kit "data-prep-toolkit-kfp-shared==0.2.0"; }

install_newest_ray() { install_python build/newest-ray "ray[default]"; }

install_slow_test_tools() {
  local version
  for version in "${OLD_RAY_VERSIONS[@]}"; do
    # Newer versions of click break the command line of these.
    install_python "build/ray-$version" "ray[default]==$version" "click<8.3"
  done
  install_python .venv "jax==0.10.2"
  install_data_prep_kit
  install_python build/schemathesis "schemathesis==4.32.*"
  install_newest_ray
}

install_flyte() {
  local sources
  install_python .venv "ray[default]==$RAY_VERSION" kubernetes \
    {flytekit,flytekitplugins-ray}=="1.16.*" {flyte,flyteplugins-ray}=="2.12.*"
  sources=$(cat python/*.* python/heliostat/*.py | sha256sum)
  [[ $(cat .venv/installed-sources 2>/dev/null) != "$sources" ]] || return 0
  echo "dev: installing python/ into .venv" >&2
  .venv/bin/pip install --quiet --disable-pip-version-check --force-reinstall ./python
  echo "$sources" >.venv/installed-sources
}

install_helm_and_redis() {
  local programs=${XDG_CACHE_HOME:-$HOME/.cache}/heliostat/programs
  if [[ ! -x $programs/bin/helm || ! -x $programs/bin/redis-server ]]; then
    command -v micromamba >/dev/null || { echo "dev: $NO_MICROMAMBA" >&2; return 1; }
    echo "dev: installing helm and redis-server into $programs" >&2
    micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$programs" \
      kubernetes-helm redis-server >&2
  fi
  PATH=$PATH:$programs/bin
}

# The database and the object store of Flyte's back end.
install_flyte_stores() {
  install_python build/moto "moto[s3,server]==5.*"
  [[ ! -x build/postgres/bin/postgres ]] || return 0
  echo "dev: installing PostgreSQL into build/postgres" >&2
  micromamba create --yes --quiet --override-channels --channel conda-forge \
    --prefix "$PWD/build/postgres" postgresql >&2
}

install_cluster_tools() {
  install_helm_and_redis
  echo "dev: installing what the test cluster lacks: Kubernetes, and a Ray image" >&2
  privileged tools/test-cluster install >&2
}

# The arm64 libraries are only unpacked, by an apt with a state of its own, so the system is unchanged.
install_cross_tools() {
  local root=$PWD/build/sysroot-arm64 deb
  local packages=(libstdc++-12-dev "${LIBRARY_PACKAGES[@]}")
  local apt=(
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
    -o APT::Sandbox::User="$(id -un)" -o Dir::State="$root/apt" -o Dir::Cache="$root/apt"
    -o Dir::State::status=/dev/null
  )
  install_packages qemu-user-static
  [[ $(cat "$root/installed" 2>/dev/null) != "${packages[*]}" ]] || return 0
  echo "dev: unpacking Debian's arm64 libraries into $root" >&2
  # The precompiled header of the cross build would be stale beside new headers.
  rm -rf "$root" build/arm64
  mkdir -p "$root"/apt/{lists,archives}/partial
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "${packages[@]}"
  for deb in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$deb" "$root"; done
  rm -rf "$root/apt"
  echo "${packages[*]}" >"$root/installed"
}

install_lint_tools() {
  install_packages clang-format-19 git shellcheck
  install_page_packages
  # mypy needs types-PyYAML, aiohttp and Playwright for their type annotations.
  install_python .venv "ruff==0.14.*" "mypy==1.18.*" "types-PyYAML==6.*" "aiohttp==3.*" \
    "playwright==1.*"
}
