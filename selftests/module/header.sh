#!/bin/sh
# SPDX-License-Identifier: MIT
#
# perfmon_v2.h needs no other file of ours, and libperfmon's headers each stand
# alone: in C99 and in C++, for both word sizes.

# shellcheck source=selftests/tap.sh
. ../tap.sh

tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT
mkdir "$tmp/perfmon"
cp ../../uapi/perfmon_v2.h "$tmp/perfmon"

# Every ioctl's number is used, since a macro is only checked when it expands.
{
	echo '#include <perfmon/perfmon_v2.h>'
	echo 'unsigned long requests[] = {'
	awk '$2 ~ /^PFM_IOC_/ { print $2 "," }' "$tmp/perfmon/perfmon_v2.h"
	echo '};'
} >"$tmp/alone"
for header in perfmon perfmon_group perfmon_ring perfmon_share perfmon_dfl_smpl perfmon_pebs_smpl; do
	echo "#include <perfmon/$header.h>" >"$tmp/$header.src"
done

compile() {
	gcc -fsyntax-only -Wall -Wextra -pedantic -Werror "$@"
}

for size in -m64 -m32; do
	for language in "c -std=c99" "c++ -std=c++11"; do
		# shellcheck disable=SC2086
		check "perfmon_v2.h, $language $size" \
			compile $size -Wpadded -I"$tmp" -x $language "$tmp/alone"
		# shellcheck disable=SC2086
		check "libperfmon's headers, $language $size" \
			compile $size -I../../build/x86_64/include -x $language "$tmp"/*.src
	done
done
check "ioctl_only.c needs only perfmon_v2.h" \
	gcc -I"$tmp" -o "$tmp/program" ../../examples/ioctl_only.c
finish
