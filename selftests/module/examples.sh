#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The examples. Run this without privilege. Their loops have a million turns,
# each of two instructions.

# shellcheck source=selftests/tap.sh
. ./tap.sh

# between NUMBER LOW HIGH
between() {
	{ [ "$1" -ge "$2" ] && [ "$1" -le "$3" ]; } || ! echo "$1 is not from $2 to $3"
}

# counts EXPECTED COMMAND...: beside the loop there are only two calls.
counts() {
	expected=$1
	shift
	output=$("$@") && between "${output%% *}" "$expected" $((expected + 100))
}

# The loops' 550,000 and 1,500,000 instructions.
samples() {
	same "$(sample_self | uniq -c | awk '{ print $1 }' | xargs)" "5 15"
}

# pfm_spinner has 200,004 instructions, and the shell adds some before its exec.
members() {
	members=$(mktemp) &&
		count_command sh -c 'pfm_spinner; pfm_spinner; true' >"$members" &&
		same "$(awk '$2 == "pfm_spinner" { print int($1 / 100000) }' "$members" | xargs)" \
			"2 2" &&
		same "$(awk '/in all$/ { print $1 - sum } { sum += $1 }' "$members")" 0 &&
		same "$(count_command pfm_spinner | xargs)" \
			"200004 pfm_spinner 200004 in all"
}

refused() {
	! output=$("$2" "$3" 2>&1) && contains "$output" "$1"
}

case $PERFMON_CPU in
k8 | zen) instructions=RETIRED_INSTRUCTIONS branches=RETIRED_BRANCH_INSTRUCTIONS ;;
*) instructions=INST_RETIRED branches=BR_INST_RETIRED ;;
esac

check "ioctl_only" counts 2000000 ioctl_only
check "count_self" counts 2000000 count_self
check "with_libpfm4 $instructions" counts 2000000 with_libpfm4 $instructions
check "with_libpfm4 $branches" counts 1000000 with_libpfm4 $branches
check "with_libpfm4 names an unknown event" refused "nonesuch: " with_libpfm4 nonesuch
check "with_libpfm4 passes on a refusal" refused CAP_PERFMON with_libpfm4 $instructions:k
check "sample_self" samples
check "count_command" members
check "count_command names a missing command" refused "nonesuch: " count_command nonesuch
finish
