#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The two examples, whose loops have two instructions in each of their turns.

# shellcheck source=selftests/tap.sh
. ./tap.sh

turns=1000000 glue=50000

# counted OUTPUT WORDS LOOPS: the number before WORDS is that of so many loops.
counted() {
	count=$(echo "$1" | sed -n "s/^\([0-9]*\) $2\$/\1/p")
	least=$((2 * turns * $3))
	[ "${count:-0}" -ge "$least" ] && [ "$count" -le $((least + glue)) ] ||
		! printf '%s\n...lacks about %s %s\n' "$1" "$least" "$2"
}

thread=$(pmapi_thread 2>&1) group=$(pmapi_group 2>&1)
check "pmapi_thread counts its loop" counted "$thread" instructions 1
for n in 1 2 3; do
	check "pmapi_group counts thread $n" counted "$group" "instructions in thread $n" $n
done
check "pmapi_group adds them up" counted "$group" "instructions in all 4 members" 6
finish
