#!/bin/sh
# Installs the programs that the tests run against, unless they are present. It needs Debian or Ubuntu, and micromamba.
set -eu
cd "$(dirname "$0")/.."

has() { command -v "$1" >/dev/null; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

refreshed=
refresh_apt() {
  [ -n "$refreshed" ] || as_root apt-get update -qq
  refreshed=yes
}

# from_apt PROGRAM PACKAGE
# Installs the package unless the program is on the path.
from_apt() {
  has "$1" && return
  refresh_apt
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2"
}

# from_conda FOLDER "FILE..." PACKAGE...
# Installs the packages into .tools/FOLDER unless all the files exist there.
from_conda() {
  prefix="$PWD/.tools/$1" files=$2 missing=
  shift 2
  for file in $files; do [ -e "$prefix/$file" ] || missing=yes; done
  [ -n "$missing" ] || return 0
  has micromamba || { echo "error: micromamba is needed to install $*" >&2 && exit 1; }
  micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@"
}

# unpack_from_apt PROGRAM PACKAGE
# Only unpacks the package, into $scratch/PROGRAM, since installing it would start a server. The program goes to .tools/bin.
unpack_from_apt() {
  refresh_apt
  (cd "$scratch" && apt-get download -qq "$2" && dpkg-deb -x "./$2"_*.deb "$1")
  mv "$scratch/$1/usr/bin/$1" .tools/bin/
}

lacks() { ! has "$1" && [ ! -x ".tools/bin/$1" ]; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p .tools/bin
from_apt chromium chromium
from_apt xmllint libxml2-utils
from_apt openssl openssl
from_apt xz xz-utils
from_conda kubernetes "bin/kube-apiserver bin/kubectl bin/etcd bin/prometheus" \
  kubernetes-server=1.34 kubernetes-client=1.34 etcd prometheus
from_conda trino "bin/java opt/trino-server" trino-server=434 openjdk=17

# conda-forge has no promtool.
if lacks promtool; then
  refresh_apt
  # Newer Debian releases have promtool in a package of its own.
  package=prometheus
  if apt-cache show promtool 2>/dev/null | grep -q '^Filename:'; then package=promtool; fi
  unpack_from_apt promtool "$package"
fi

# Debian's Alertmanager does not start without its templates, and no option says where they are.
templates=/usr/share/prometheus/alertmanager
if lacks prometheus-alertmanager || [ ! -e "$templates/default.tmpl" ]; then
  unpack_from_apt prometheus-alertmanager prometheus-alertmanager
  as_root install -D -m 644 -t "$templates" "$scratch/prometheus-alertmanager$templates"/*.tmpl
fi
