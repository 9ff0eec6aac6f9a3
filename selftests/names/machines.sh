#!/bin/sh
# SPDX-License-Identifier: MIT
#
# perf's names on the processor at hand, with the tables where "make install" puts them.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

tables=/usr/local/share/perfmon/events

# counts EVENT: as a user, EVENT counts the subject's 4 million instructions.
counts() {
	worked "$(as-user perfmon stat -e "$1" subject plain 4 2>&1 | count_of "$1:u")" 4
}

# All of them take turns, and mem-loads and its like can only be sampled.
sampled='^mem-(loads|stores|ldst)$|^ibs_(op|fetch)/|latency_above|load_latency|store_latency|store_sample|precise_store|^mem_trans_retired$'
all_listed_are_taken() {
	perfmon list -n | grep -viE "$sampled|^unc_" | xargs -n 500 | tr ' ' , | while read -r list; do
		perfmon stat -o /dev/null -e "$list" true || exit
	done
}

[ "$PERFMON_CPU" = zen ] && name=ex_ret_instr || name=inst_retired.any
if [ "$PERFMON_MODEL" = model=250 ]; then
	check "a new processor has no names" refuses "lack GenuineIntel-6-FA" perfmon stat -e "$name" true
	echo GenuineIntel-6-FA,v1,skylake,core >>$tables/mapfile.csv
fi
check "$name counts" counts "$name"
check "list has it" contains "$(as-user perfmon list -n pmu)" "$name"
check "stat takes all that list shows" all_listed_are_taken

case $PERFMON_CPU:$PERFMON_MODEL in
haswell:*)
	check "list leaves out what an erratum spoils" lacks "$(perfmon list -n)" mem_uops_retired.all_loads
	check "and marks it if asked" contains "$(perfmon list -a mem_uops_retired.all_loads)" "refused by the module"
	;;
lunar-lake:*)
	check "a name that both kinds of core share counts" counts inst_retired.any_p
	check "list says which kind has an event" contains "$(perfmon list l1d.l0_replacement)" "[cpu_core: r0151, precise]"
	check "info describes each kind" same "$(perfmon info | grep -E '^(Kind|Core|Counters|Units|PEBS) ' | tr -s ' ')" \
		"Kind cpu_core, on CPUs 0
Core lion_cove
Counters 10 general, 4 fixed
Units last branches (32 entries), precise sampling, load latency, offcore response, front end, top-down (8 parts)
PEBS format 6, on PMD0-9,16-19
Kind cpu_atom, on CPUs 1
Core skymont
Counters 8 general, 6 fixed
Units last branches (32 entries), precise sampling, load latency, offcore response
PEBS format 6, on PMD0-7,16-18,20-22"
	;;
skylake:model=250)
	# Neither the library nor libpfm4 knows this processor. The rule for such a core
	# would put this code on counter 2.
	echo '[{ "EventName": "NEW.ONE", "EventCode": "0x48", "UMask": "0x1", "Counter": "1" }]' \
		>$tables/skylake/new.json
	check "its table decides the counters" ends 0 "PMD1 " perfmon stat --dry-run -e new.one
	;;
esac

mv $tables /tmp/tables
check "without tables, aliases work" counts instructions
check "and a name of perf's says how to get them" refuses "install the package perfmon-events" \
	perfmon stat -e cpu_clk_unhalted.none true
check "so does list" ends 1 "make events" perfmon list metric no_such_metric
export PERFMON_EVENT_DIR=/tmp/tables
check "PERFMON_EVENT_DIR names another copy" counts "$name"
mv /tmp/tables $tables
finish
