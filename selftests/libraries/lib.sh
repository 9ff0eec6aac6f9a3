# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
#
# For tests that link a program in many ways, and run them all in one guest.
# Sourced.

# shellcheck source=scripts/lib.sh
. "${BASH_SOURCE[0]%/*}/../../scripts/lib.sh"
here=$top/selftests/libraries

tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT
mkdir "$tmp/programs"

# use_arch ARCH: set $built, and the $flags that find our headers and libraries.
use_arch() {
	local jansson

	arch=$1 built=$top/build/$1
	flags=(-I"$built/include" -L"$built/lib" -D_GNU_SOURCE -s)
	[[ $arch == i386 ]] || return 0
	jansson=$("$top/selftests/qemu/debian" --arch i386 binary libjansson4)/usr/lib/i386-linux-gnu
	flags+=(-m32 -L"$jansson" "-Wl,-rpath-link,$jansson")
}

# run_programs TEXT: each one in $tmp/programs must succeed, and print TEXT.
run_programs() {
	# shellcheck disable=SC2016
	"$top/selftests/qemu/run" --exact --add "$tmp/programs" --add "$top/selftests/tap.sh" -- \
		sh -c '. ./tap.sh
		# At 3, the default in Debian, PAPI refuses even root.
		echo 2 >/proc/sys/kernel/perf_event_paranoid
		prints() { output=$("$1" 2>&1); same "$?: $output" "0: $2"; }
		for program in programs/*; do
			check "${program#*/}" prints "$program" "$1"
		done
		finish' sh "$1"
}
