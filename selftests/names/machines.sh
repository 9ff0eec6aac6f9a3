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
all_listed_are_taken() {
	perfmon stat -o /dev/null -e "$(perfmon list -n | grep -viE 'mem-loads|latency_above|^unc_' |
		tr '\n' ,)" true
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
	check "one that only one kind has gives its code" \
		refuses "only r0151 on the big cores" perfmon stat -e l1d.l0_replacement true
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
