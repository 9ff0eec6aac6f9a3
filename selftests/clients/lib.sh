# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
#
# What the scripts that build the outside clients share. Sourced.

# shellcheck source=scripts/lib.sh
. "${BASH_SOURCE[0]%/*}/../../scripts/lib.sh"
here=$top/selftests/clients
unset MAKEFLAGS MAKELEVEL

# choose ARCH LIBRARY: check them, and build both our libraries and the original.
choose() {
	(($# == 2)) || die "$(usage)"
	arch=$1 library=$2 built=$top/build/$1
	case $arch in
	x86_64) machine=-m64 debian_arch=amd64 ;;
	i386) machine=-m32 debian_arch=i386 ;;
	*) die "ARCH is x86_64 or i386, not $arch" ;;
	esac
	[[ $library == original || $library == libpfm3 ]] ||
		die "LIBRARY is original or libpfm3, not $library"

	original=$("$here/build-libpfm")/$arch
	make_ours "$arch" lib/lib{perfmon,pfm3}.{a,so}
}

# make_ours ARCH FILE...: the runner holds this lock while it copies build/.
make_ours() {
	local files=("${@:2}")

	mkdir -p "$top/build"
	flock "$top/build/lock" make -s -C "$top" -f scripts/user.mk ARCH="$1" \
		"${files[@]/#/build/$1/}" >&2
}

# Print what a client's build depends on. Our libraries are linked dynamically,
# so only their headers count, and those without their comments.
inputs() {
	cat "$0" "$@"
	echo "$original"
	[[ $library == original ]] ||
		cat "$built"/include/{perfmon/perfmon{,_v2,_*smpl}.h,pfm3/perfmon/*} |
		gcc -fpreprocessed -dD -E -P -w -
}
