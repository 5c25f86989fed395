# shellcheck shell=bash
# What ./dev package writes to dist/. The same commit gives the same archives.

# The Debian packages whose code is linked into the programs.
LINKED_PACKAGES=(
  libboost1.81-dev libc6 libcli11-dev libdeflate-dev libfmt-dev libminizip-dev libspdlog-dev
  libsqlite3-dev libssl-dev libstdc++-12-dev libyaml-dev zlib1g-dev
)
# The npm packages whose code is in the web page.
BUNDLED_PACKAGES=(anser preact uplot)

# archive FILE TAR_ARGUMENT...
archive() {
  tar --create --sort=name --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner \
    --mode=u=rwX,go=rX "${@:2}" | gzip -9n >"$1"
}

# Builds a preset, and leaves what every package holds in build/PRESET/staged.
cmd_stage() {
  local prefix=build/$1/staged name
  local licences=$prefix/share/doc/heliostat/third-party
  compile "$1" all
  rm -rf "$prefix"
  cmake --install "build/$1" --prefix "$prefix" >/dev/null
  for name in "${LINKED_PACKAGES[@]}"; do
    install -Dm644 "/usr/share/doc/$name/copyright" "$licences/${name%-dev}"
  done
  for name in "${BUNDLED_PACKAGES[@]}"; do
    install -Dm644 "web/node_modules/$name/LICENSE" "$licences/$name"
  done
}

# package_programs PRESET DEBIAN_ARCHITECTURE MACHINE
package_programs() {
  # The wheel's build hook calls cmd_stage.
  HELIOSTAT_WHEEL_PRESET=$1 HELIOSTAT_WHEEL_MACHINE=$3 \
    .venv/bin/pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .
  archive "dist/heliostat-$(version)-linux-$2.tar.gz" -C "build/$1/staged" bin share
  package_deb "$1" "$2" "$(version)"
}

# package_deb PRESET DEBIAN_ARCHITECTURE VERSION
package_deb() {
  local root=build/$1/deb
  local docs=$root/usr/share/doc/heliostat
  rm -rf "$root"
  mkdir "$root"
  cp --archive "build/$1/staged" "$root/usr"
  # Where and how Debian wants these.
  mv "$root"/usr/share/zsh/{site-functions,vendor-completions}
  mv "$docs"/{LICENSE,copyright}
  gzip -9n "$root"/usr/share/man/man1/*
  mkdir "$root/DEBIAN"
  cat >"$root/DEBIAN/control" <<END
Package: heliostat
Version: $3
Architecture: $2
Maintainer: The Heliostat project
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f 1)
Depends: python3-venv, tzdata
Recommends: bubblewrap, iproute2, slirp4netns
Section: science
Priority: optional
Description: control plane for Ray jobs and services
 Runs one KubeRay manifest unchanged on this machine, with no containers, and
 on Kubernetes.
END
  chmod -R u=rwX,go=rX "$root"
  dpkg-deb --root-owner-group --build "$root" "dist/heliostat_$3_$2.deb" >/dev/null
}

# package_the_rest VERSION PROGRAM_FOLDER...
package_the_rest() {
  local name
  python3 tools/build_image.py --output dist "${@:2}" >/dev/null
  for name in heliostat heliostat-submit; do mv "dist/$name.tar" "dist/$name-$1.oci.tar"; done
  archive "dist/heliostat-$1.tgz" --transform='s/^chart/heliostat/' -C deploy chart
  (cd dist && sha256sum -- heliostat* >SHA256SUMS)
}
