# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
#
# For tests that build programs as a user would, with pkg-config, and run them in a
# guest. Sourced.

# shellcheck source=scripts/lib.sh
. "${BASH_SOURCE[0]%/*}/../../scripts/lib.sh"
here=$top/selftests/meter examples=$top/examples

tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT

read -ra meter < <(PKG_CONFIG_PATH=$top/build/x86_64/lib/pkgconfig pkg-config --cflags --libs libpfmeter)

# in_guest SCRIPT [OPTION]...: run one of this directory's scripts on skylake.
in_guest() {
	"$top/selftests/qemu/run" --no-build --cpu skylake --add /usr/bin/jq \
		--add "$top/selftests/tap.sh" --add "$here/$1" "${@:2}" -- "$1"
}
