#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The command and the marks count Zen's floating-point operations by every name,
# for an ordinary user, and perf finds the same after them.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# flops.h has the operations in a turn.
turns=1000000
adds=$((4 * turns)) multiplies=$((2 * turns)) flops=$((6 * turns))
all=fp_ret_sse_avx_ops.all
four=cycles,instructions,branches,branch-misses

# counted EVENTS EVENT [TURNS]: a user's count of one event of a list.
counted() {
	as-user perfmon stat -e "$1" pairs-subject "${3:-$turns}" 2>&1 | count_of "$2:u"
}

for name in $all r1f03 RETIRED_SSE_AVX_FLOPS:ANY; do
	check "$name" same "$(counted "$name" "$name")" $flops
done
check "last of a list that fills the counters" same "$(counted $four,$all $all)" $flops
check "three pairs" same "$(counted r0103,r0203,$all r0103)" $adds
check "and its second" same "$(counted r0103,r0203,$all r0203)" $multiplies
check "a list that overfills them takes turns" \
	between "$(counted $four,r00c4,$all,r0103 $all $((10 * turns)))" \
	$((flops * 98 / 10)) $((flops * 102 / 10))
check "a group that overfills them is refused" \
	refuses "$all takes an even counter and the next" perfmon stat -e "{$four,r00c4,$all}" true
check "so is the merge event" refuses "leave it out" perfmon stat -e rf000000ff true

# The outer one, which reports last, also sees the inner one work out its ratios.
report=$(as-user perfmon stat -e $four,$all perfmon stat -e $all,$four pairs-subject $turns 2>&1)
check "one measurement inside another, each with six counters" \
	same "$(echo "$report" | grep -m 1 " $all:u " | count_of $all:u)" $flops
check "and the outer one" between "$(echo "$report" | count_of $all:u)" $flops $((flops + 1000))
check "a whole CPU" same \
	"$(perfmon stat -C 1 -e $all taskset -c 1 pairs-subject $turns 2>&1 | count_of $all)" $flops
check "who shows one event" same \
	"$(perfmon stat -C 0 -e r0103 -o /dev/null perfmon who | awk 'NR == 2 { print $NF }')" \
	RETIRED_SSE_AVX_FLOPS:ADD_SUB_FLOPS
check "record takes a sample in each period" between \
	"$(as-user perfmon record -e $all -c 100003 -o /tmp/flops.data pairs-subject $turns 2>&1 |
		samples_of)" $((flops / 100003)) $((flops / 100003 + 1))
check "marks" contains \
	"$(as-user env PERFMON_EVENTS=$four,$all pairs-subject $turns 2>&1)" " 6,000,000"

check "perf counts the same" same \
	"$(perf stat -e r1f03:u pairs-subject $turns 2>&1 | count_of r1f03:u)" $flops
check "and the module does after perf" same "$(counted $all $all)" $flops
finish
