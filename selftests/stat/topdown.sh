#!/bin/sh
# SPDX-License-Identifier: MIT
#
# --topdown, with exact time.

# shellcheck source=selftests/stat/rule.sh
. ./rule.sh
# shellcheck source=selftests/stat/lib.sh
. ./lib.sh

# shares STEP: retiring, bad speculation, front end and back end.
shares() {
	$user perfmon stat -x, -o - --topdown --all-user job "$1" 30 | tail -n 1 | cut -d, -f1-4 | tr , ' '
}

# topdown STEP INSTRUCTIONS LOADS BRANCHES: a turn of the step has those.
topdown() {
	# shellcheck disable=SC2046
	all_between "$(shares "$1")" $(ruled_shares 0.5 "$width" "$2" "$3" "$4")
}

for user in as-user env; do
	check "$user: straight code" topdown work 500 0 1
	check "$user: branches" topdown branchy 10 0 1
	check "$user: loads" topdown loads 5 2 1
done
check "the text explains it" ends 0 "# Slots that waited for memory" as-user perfmon stat --topdown job work 1
check "each CPU has its shares" same "$(perfmon stat -aA --topdown --metric-only sleep 0.02 2>&1 |
	awk '/retiring/ { print $1 }' | xargs)" "CPU0 CPU1"
[ "$PERFMON_CPU" = sapphire-rapids ] || finish

if [ "$1" = hidden ]; then
	check "without the metrics register, general counters have done that" ends 0 topdown.slots_p perfmon stat --topdown true
	check "and the second level is refused" refuses "it needs topdown-" perfmon stat --td-level 2 true
	finish
fi

# The rule's 48 slots for a turn of the loads: 5 light, 1 mispredicted, 5 bandwidth, 12 memory.
level_2='tma_heavy_operations tma_light_operations tma_branch_mispredicts tma_machine_clears
	tma_fetch_latency tma_fetch_bandwidth tma_memory_bound tma_core_bound'
as-user perfmon stat --csv -o report --topdown --td-level 2 job loads 30
check "the metrics register takes no general counter but the correction's" same \
	"$(perfmon stat --dry-run --td-level 2 | grep -c 'PERFEVTSEL')" 1
check "the first level adds up to 1" add_up_to 100 "$(values "$level_1" <report)"
# shellcheck disable=SC2086
check "and so does the second" add_up_to 100 "$(values $level_2 <report)"
# shellcheck disable=SC2046,SC2086
check "whose shares are the rule's" all_between "$(values $level_2 <report)" \
	$(for slots in 0 5 1 0 0 5 12 25; do awk "BEGIN { print $slots / 0.48 - 0.5, $slots / 0.48 + 0.5 }"; done)

# A turn of the calls has 4 instructions, a branch, and a far transfer whose slots are all lost.
# That makes 19.4% and 13.9%, less what the start dilutes. Uncorrected, both would be 16.7%.
as-user perfmon stat --csv -o report --topdown job calls 300000
check "the slots that are dropped are not the front end's" all_between \
	"$(values tma_bad_speculation tma_frontend_bound <report)" 17.5 19.9 13.4 15
check "each thread has its shares" all_between \
	"$(as-user perfmon stat --csv -o - --topdown --per-thread job work 30 thread a loads 30 |
		awk -F, '$8 == "tma_retiring" { print $13 }' | xargs)" 16.1 17.1 9.9 10.9

parts=topdown-retiring,topdown-bad-spec,topdown-fe-bound,topdown-be-bound
for events in slots,$parts "{slots,$parts}"; do
	as-user perfmon stat -x, -o - -e "$events" job loads 30 >lines
	check "-e $events counts the slots" near "$(sed -n 1p lines | cut -d, -f1)" "6000000 * 48" 0.5
	# shellcheck disable=SC2046
	check "and has the shares beside their parts" all_between "$(sed 1d lines | cut -d, -f6 | xargs)" \
		$(ruled_shares 0.5 6 5 2 1)
done
check "those serve --topdown too" same "$(perfmon stat --dry-run -e slots,$parts --topdown | grep -c '^Set')" 1
check "a deeper level is the tables'" ends 0 tma_l1_bound perfmon stat --td-level 3 job work 30
finish
