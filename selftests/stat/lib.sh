# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# What the guest's tests of "perfmon stat" share. Sourced.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# Tests and their ordinary user can write here.
mkdir -p "/tmp/${0##*/}" && chmod 777 "/tmp/${0##*/}" && cd "/tmp/${0##*/}" || exit

# counted [as-user] EVENTS ARGUMENT...: print the count of each event on one line.
counted() {
	counted_as=
	[ "$1" != as-user ] || { counted_as=$1 && shift; }
	$counted_as perfmon stat -x, -o - -e "$@" | cut -d, -f1 | xargs
}

# all_between COUNTS LEAST MOST [LEAST MOST]...: each of the counts is in its own range.
all_between() {
	all_counts=$1
	shift
	same $(($(echo "$all_counts" | wc -w) * 2)) $# || ! echo "the counts are: $all_counts" || return
	for all_count in $all_counts; do
		between "$all_count" "$1" "$2" || return
		shift 2
	done
}

# near ACTUAL EXPECTED PERCENT
near() {
	# shellcheck disable=SC2046
	between "$1" $(awk "BEGIN { printf \"%f %f\", ($2) * (1 - $3 / 100), ($2) * (1 + $3 / 100) }")
}

# metric NAME: its value in perf's CSV on stdin.
metric() {
	awk -F, -v name="$1" '$NF == name || $NF ~ "  " name "$" { print $(NF - 1) }'
}
