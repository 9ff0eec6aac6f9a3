#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Measurements that want the same events do not take turns, on any processor.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# The kernel's part of starting and ending a program or two, and of its ticks.
kernel=20000000

# exact FILE LEAST MOST: this CSV has no estimate, and so many instructions.
exact() {
	same "$(column 11 total <"$1" | uniq)" 1.000000 &&
		same "$(column 9 total <"$1")" "$(column 10 total <"$1")" &&
		between "$(column 9 total <"$1" | head -n 1)" "$2" "$3" &&
		lacks "$(cat "$1")" "perfmon who"
}

if [ "$PERFMON_CPU" = nehalem ]; then
	check "alone, perf's default events do not take turns" same \
		"$(perf stat subject plain 20 2>&1 | grep -c 'branches.*/sec *$')" 1
	perf stat -a -o all perf stat -o outer perf stat -o inner subject plain 20
	grep ' branches .*\(/sec\|%)\)' all outer inner | tr -s ' ' | sed 's/^/# perf, /'
	for file in outer inner; do
		check "of three perfs, the $file one loses time" grep -q ' branches.*%)' $file
	done
fi

perfmon stat -a --csv -o all perfmon stat --csv -o outer \
	perfmon stat --csv -o inner subject plain 100
check "the inner stat is exact" exact inner 100000000 $((100000000 + kernel))
inner=$(column 9 total <inner | head -n 1)
check "so is the one around it" exact outer "$inner" $((inner + 2 * kernel))
outer=$(column 9 total <outer | head -n 1)
check "and the one on all CPUs" exact all "$outer" $((outer + 2 * kernel))
check "each has all the events of a stat that is alone" same \
	"$(column 8 total <inner; column 8 total <outer; column 8 total <all)" \
	"$(for target in "" "" -a; do perfmon stat ${target:+"$target"} --csv -o - true | column 8 total; done)"

as-user perfmon stat -e instructions,branches --csv \
	perfmon stat -e branches,instructions -o /dev/null subject family 5 2>outer
check "a user's events move to the counters of the same ones" exact outer 20000000 25000000

perfmon record -e instructions:u -c 1000000 -o /dev/null \
	perfmon stat -e branches:u -o report subject plain 40 2>messages
check "stat inside record is exact" between "$(count_of branches:u <report)" 80000 180000
check "and the record has every sample" between "$(samples_of <messages)" 40 43
perfmon stat -e instructions:u -o report \
	perfmon record -e branches:u -c 20000 -o /dev/null subject plain 400 2>>messages
check "stat around record is exact" worked "$(count_of instructions:u <report)" 400 20
check "and that record has every sample" between "$(samples_of <messages | tail -n 1)" 40 45
check "neither record is short" lacks "$(cat messages)" short

perfmon stat -a -o /dev/null perfmon stat -o /dev/null perfmon check >report
check "check passes inside stat, and beside stat -a" same $? 0
check "and skips at most the counters that its events were moved from" same \
	"$(grep ' skipped ' report | grep -v '^counter.*another measurement has it')" ""
finish
