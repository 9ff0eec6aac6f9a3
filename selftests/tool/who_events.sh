#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What "perfmon who" calls the events of a real context, "perfmon stat -e" takes,
# and gives the same registers. event_names.c tries every event without a module.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# seen SUBCOMMAND OPTION...: the events that "who" sees on CPU 0 meanwhile.
seen() {
	perfmon "$@" -C 0 -o /dev/null perfmon who 2>/dev/null | awk 'NR == 2 { print $NF }'
}

# selects EVENTS: the values of their control registers.
selects() {
	perfmon stat --dry-run -e "$1" | awk '$1 ~ /^PMC/ { print $NF }' | sort
}

# comes_back EVENTS: the names that "who" gives them are those.
comes_back() {
	same "$(seen stat -e "$1" | tr -d '{}' | tr , '\n' | sort)" "$(echo "$1" | tr , '\n' | sort)"
}

# same_registers EVENT: its name need not come back, as it may have several.
# "instructions" goes to a general counter only if the fixed one is taken.
same_registers() {
	name=$(seen stat -e "$1") wanted=$(selects "$1")
	lacks "$name" r0 && [ -n "$wanted" ] || return
	if [ "$name" = instructions ]; then
		contains "$(selects "$name,$name")" "$wanted"
	else
		same "$(selects "$name")" "$wanted"
	fi
}

for events in instructions:u,cycles:k branches:c=2:inv:edge:u,branch-misses \
	instructions:u,instructions:k,instructions,cycles,branches:u,branches:k,branches,cycles:u; do
	check "$events" comes_back $events
done
[ "$PERFMON_CPU" = lunar-lake ] || check "a code that has no name" comes_back r77fe:u,r1807702

# These are spread over the processor's list. Some need a mask, or have no counter.
tried=0
for event in $(perfmon list --names | awk '/^[A-Z]/ && !/^L1-/ && n++ % 37 == 5'); do
	perfmon stat -C 0 -e "$event" true 2>/dev/null || continue
	tried=$((tried + 1))
	check "$event" same_registers "$event"
done
[ "$PERFMON_CPU" = lunar-lake ] || check "several were tried" between $tried 2 100

case $PERFMON_CPU in
nehalem | westmere)
	for events in ref-cycles:t:k UNC_CLK_UNHALTED,UNC_LLC_HITS:READ:c=3:o \
		OFFCORE_RESPONSE_0:DMND_DATA_RD:DMND_RFO:UNCORE_HIT:u; do
		check "$events" comes_back $events
	done
	check "a precise event" same "$(seen record -e cycles:pp:u)" cycles:p:u
	check "load latency" same "$(seen record --mem -e mem-loads:ldlat=30)" mem-loads:ldlat=30
	check "the branch stack" contains "$(perfmon record -b -o /dev/null perfmon who 2>&1)" \
		"sampling, branch stack"
	;;
zen) check "a guest's events" comes_back branches:guest,cycles:host:u ;;
esac
[ "$PERFMON_CPU" != westmere ] || check "both offcore registers" comes_back \
	OFFCORE_RESPONSE_0:DMND_RFO:UNCORE_HIT,OFFCORE_RESPONSE_1:DMND_DATA_RD:UNCORE_HIT
finish
