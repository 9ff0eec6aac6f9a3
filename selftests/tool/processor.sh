#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Each subcommand works on this processor.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

case $PERFMON_CPU in
p6 | pentium-m) counters=2 units=0 kinds="2 general" ;;
k8) counters=4 units=0 kinds="4 general" ;;
k10) counters=4 units=3 kinds="4 general" ;;
core2) counters=5 units=2 kinds="2 general, 3 fixed" ;;
zen) counters=6 units=4 kinds="6 general" ;;
haswell) counters=7 units=7 kinds="4 general, 3 fixed" ;;
skylake) counters=7 units=8 kinds="4 general, 3 fixed" ;;
sapphire-rapids) counters=12 units=9 kinds="8 general, 4 fixed" ;;
# Both kinds of core have their counters and units, and there is a test of moving.
alder-lake) counters=21 units=17 kinds="8 general, 4 fixed 6 general, 3 fixed" ;;
lunar-lake) counters=25 units=17 kinds="10 general, 4 fixed 8 general, 6 fixed" ;;
nehalem | westmere) counters=7 units=5 kinds="4 general, 3 fixed, 9 uncore" ;;
esac

# On AMD before Zen 4, the module says why there is no branch stack.
case $PERFMON_CPU in
k8 | k10) skipped=1 ;;
*) skipped=0 ;;
esac

# Its access check, nine for the core, and one for each counter and unit.
check "check passes everything" \
	ends 0 "$((10 + counters + units)) passed, 0 failed, $skipped skipped" perfmon check
check "info shows the registers" ends 0 "PMC1 " perfmon info
check "with their roles" same \
	"$(perfmon info | awk '$1 == "PMC1" || $1 == "PMD1" { print $NF }' | xargs)" \
	"general_select general_counter"
check "and says how many counters there are" \
	same "$(perfmon info | sed -n 's/^Counters *//p' | xargs)" "$kinds"

report=$(perfmon stat -- subject family 2 2>&1)
check "the default events do not take turns" same "$(echo "$report" | grep -c '%)$')" 0
check "they give instructions per cycle" contains "$report" "instructions per cycle"

report=$(as-user perfmon stat -e instructions,branches -- subject family 2 2>&1)
check "stat follows threads and children" worked "$(echo "$report" | count_of instructions:u)" 8
check "and counts their branches" between "$(echo "$report" | count_of branches:u)" 16000 100000

events=$(yes instructions:u | head -n $((counters + 1)) | xargs | tr ' ' ,)
check "more events than counters are estimated" between \
	"$(perfmon stat -e "$events" subject plain 60 2>&1 | count_of instructions:u)" \
	54000000 66000000
check "record takes a sample each period" same \
	"$(perfmon record -o /dev/null -e instructions:u -c 500000 subject plain 10 2>&1 |
		samples_of)" 20

# Those of loads and stores can only be sampled, and before Zen those of the node need -a.
case $PERFMON_CPU in
k8 | k10) others='mem-|node-' ;;
*) others=mem- ;;
esac
# The subject's loop gives two parts of top-down no slots.
others="$others|topdown-heavy-ops|topdown-fetch-lat"
aliases=$(perfmon list --names hw cache | grep -vE "$others" | sed 's/^/-e /')
check "there are aliases for caches, TLBs and branches" same \
	"$(echo "$aliases" | grep -cE 'L1-icache-load-misses|iTLB-load-misses|branch-misses')" 3
# On a hybrid, some are only for one kind of core, and the two CPUs differ in kind.
# shellcheck disable=SC2086
check "every alias counts" same "$(perfmon stat --csv -o - $aliases \
	taskset 1 subject loads 40 taskset 2 subject loads 40 |
	awk -F, 'NR > 1 && $8 !~ /^cpu_/ && $9 > 0' | wc -l)" "$(echo "$aliases" | wc -l)"
# The subject makes a million loads and branches, in 8 million instructions or fewer.
for share in branch-misses:128 cache-references:128 cache-misses:1024 \
	L1-dcache-load-misses:32 dTLB-load-misses:2048 \
	L1-icache-load-misses:64 iTLB-load-misses:2048; do
	event=${share%:*} most=$((1100000 / ${share#*:}))
	echo "$aliases" | grep -qx -e "-e $event" || continue
	check "$event is the model's share" between \
		"$(taskset 1 perfmon stat -e "$event:u" subject loads 8 2>&1 | count_of "$event:u")" \
		$((most / 2)) $most
done
if [ "$units" = 0 ]; then
	[ "$PERFMON_CPU" = k8 ] && needed="(IBS)" || needed="needs PEBS"
	check "--precise is refused" refuses "$needed" perfmon record --precise true
	check "-b is refused" refuses "needs the LBR" perfmon record -b true
	check "--mem is refused" refuses "cannot sample mem-l" perfmon record --mem true
fi
finish
