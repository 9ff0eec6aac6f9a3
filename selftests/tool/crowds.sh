#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Many processes: the work grows in step with them, and limits are named.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# sleepers COUNT: start that many more, and add them to $pids.
sleepers() {
	for _ in $(seq "$1"); do
		sleep 1000 >&- 2>&- &
		pids=$pids,$!
	done
}

# work OPTION...: the instructions that perfmon runs to report on all of $pids.
work() {
	perfmon stat -e instructions:u perfmon stat -e instructions:u --per-thread \
		-p "$pids" -o report "$@" true 2>&1 | count_of instructions:u
}

# limited OPTION COMMAND...: with 64 descriptors, as that option of ulimit sets them.
limited() {
	ulimit "$1" 64
	shift
	"$@"
}

# Whichever call finds the descriptors used up must say so.
names_shortage() {
	for limit in $(seq 4 14); do
		# shellcheck disable=SC3045
		output=$(exec 2>&1 && ulimit -n "$limit" && exec perfmon "$@") ||
			contains "$output" "Too many open files" || return
	done
}

pids=
sleepers 1
for subcommand in stat record; do
	check "$subcommand names a shortage of descriptors wherever it strikes" \
		names_shortage $subcommand -o /dev/null -p "$pids" true
done
sleepers 1
check "CSV lists a few processes in each record" same "$(perfmon stat --per-thread --csv-separator ';' -o - \
	-p "$pids" -p "$pids" -e cycles true | cut -d';' -f3 | xargs)" \
	"target process ${pids#,} process ${pids#,}"

sleepers 38
check "the soft limit on descriptors is no obstacle" limited -Sn perfmon stat -p "$pids" true
check "the hard one is named" refuses "ulimit -Hn" limited -n perfmon stat -p "$pids" true
text=$(work) json=$(work --json) csv=$(work --csv) bytes=$(wc -c <report)

sleepers 120
check "four times the processes take four times the work at most" \
	between "$(work)" "$text" $((4 * text))
check "in JSON" between "$(work --json)" "$json" $((4 * json))
check "and in CSV" between "$(work --csv)" "$csv" $((4 * csv))
check "which has a record for each" same "$(grep -c '^total' report)" 160
check "and whose size grows alike" between "$(wc -c <report)" "$bytes" $((bytes * 9 / 2))
# shellcheck disable=SC2046
kill $(echo "$pids" | tr , ' ')
finish
