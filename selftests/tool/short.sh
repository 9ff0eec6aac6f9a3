#!/bin/sh
# SPDX-License-Identifier: MIT
#
# A count is whole, or says that it is short. This takes CPU 1 offline.
# shellcheck disable=SC2016

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

online=/sys/devices/system/cpu/cpu1/online

csv() {
	perfmon stat --csv -o /tmp/report -e instructions:u "$@"
}

# whole MILLIONS PROGRAMS
whole() {
	worked "$(column 9 total </tmp/report | sum)" "$1" "$2" &&
		lacks "$(cat /tmp/report)" "are short"
}

# says_short CAUSE COMMAND...: in each format, and in a recording, as a user.
says_short() {
	cause=$1
	shift
	for format in "" --json --csv; do
		output=$(as-user perfmon stat ${format:+"$format"} "$@" 2>&1 | tr '\n' ' ')
		contains "$output" "The counts are short: $cause" || return
	done
	ends 0 "the recording is short: $cause" as-user perfmon record -o /dev/null "$@"
}

# marks_intervals PATTERN FORMAT: only those from the loss on are marked.
marks_intervals() {
	as-user perfmon stat -I 40 -e instructions ${2:+"$2"} -o - \
		sh -c 'sleep 0.1; /tmp/secret plain 1; sleep 0.1' >report
	between "$(grep -c "$1.*The counts are short" report)" 2 4 &&
		lacks "$(head -n 2 report)" short || ! cat report
}

outlives_signal() {
	csv sh -c 'trap "" HUP; kill -HUP $PPID; sleep 1.2; exec subject plain 10' && whole 10 4
}

process_leaves_child() {
	mkfifo go
	sh -c 'read -r _ <go; sleep 0.3 &' &
	ends 0 "left 1 thread(s)" perfmon stat -p $! sh -c 'echo >go; exec sleep 100'
}

# arrives COMMAND...: CPU 1 comes online during COMMAND, and does some work.
arrives() {
	echo 0 >"$online"
	"$@" sh -c "echo 1 >$online; taskset 2 subject plain 10"
}

counts_new_cpu() {
	arrives csv -aA && whole 10 4 && same "$(column 4 total </tmp/report | xargs)" "0 1"
}

samples_new_cpu() {
	between "$(arrives perfmon record -a -o /dev/null -e instructions:u -c 100003 2>&1 |
		samples_of)" 100 116
}

omits_offline_cpu() {
	echo 0 >"$online"
	perfmon stat -aA -r 2 --csv -o report -e cycles,OFFCORE_RESPONSE_0:ANY_DATA:LOCAL_DRAM true
	echo 1 >"$online"
	same "$(column 4 total <report | xargs)" "0 0" && lacks "$(cat report)" short
}

# third STATUS RUNS SCRIPT: of five runs of ten million, the third does SCRIPT instead.
third() {
	echo 1 >run
	perfmon stat -r 5 --json -o report -e instructions:u sh -c 'read n <run
		echo $((n + 1)) >run; [ $n = 3 ] && eval "$0"; exec subject plain 10' "$3"
	same $? "$1" && worked "$(sed 's/.*"count": \([0-9]*\).*/\1/' report)" 10 2 &&
		contains "$(cat report)" "\"runs\": $2," &&
		contains "$(cat report)" "leaves out 1 of the $(($2 + 1)) runs"
}

# The second run removes the program, as a build beside the series might.
program_vanishes() {
	printf '#!/bin/sh\n[ -e ran ] && rm once; : >ran; exec subject plain 10' >once
	chmod +x once
	csv -r 5 ./once
	same $? 127 && whole 10 4 && contains "$(cat /tmp/report)" "after 2 of 5 runs"
}

# As grep does, when it finds nothing.
always_fails() {
	ends 1 "mean of 3 runs" perfmon stat -r 3 false
}

# The module may not follow a user into a program that the user cannot read.
cp "$(which subject)" /tmp/secret && chmod 111 /tmp/secret
check "a thread that is lost is reported" \
	says_short "1 thread(s) could not be followed" sh -c '/tmp/secret plain 1; :'
check "also in the intervals of the text" marks_intervals '^#'
check "of JSON" marks_intervals '"type": "interval"' --json
check "and of CSV" marks_intervals ^interval --csv
check "a daemon that stays behind is reported" \
	says_short "the target left 1 thread(s) running" sh -c 'sleep 0.2 >&- 2>&- &'
check "also one that a process of -p leaves" process_leaves_child
check "a family that has all exited is not" lacks "$(perfmon stat subject family 1 2>&1)" short
check "a command that outlives a signal is counted to its end" outlives_signal
check "-a ends all the same, and says so" ends 0 "short: a signal ended the run" \
	perfmon stat -a sh -c 'trap "" HUP; kill -HUP $PPID; sleep 1.2'
check "-a counts a CPU that comes online" counts_new_cpu
check "and samples it" samples_new_cpu
check "one that stays offline is left out" omits_offline_cpu

check "a crashed run stays out of the mean" third 139 4 'kill -SEGV $$'
check "so does one that fails" third 1 4 'exit 1'
check "and an interrupted one, even if it exits with 0" \
	third 0 2 'trap "exit 0" TERM; kill $PPID; while :; do sleep 0.01; done'
check "a run that cannot start does not cost the earlier ones" program_vanishes
check "a command that always fails has a mean" always_fails
check "one that always crashes has none" ends 139 "None of the 3 runs was whole" \
	perfmon stat -r 3 sh -c 'kill -SEGV $$'
finish
