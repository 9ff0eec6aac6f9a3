#!/bin/sh
# SPDX-License-Identifier: MIT
#
# "perfmon who" shows each context to root and to its own user, and to nobody else.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# table COMMAND...: what it prints, with a bar between the columns and N for ids.
table() {
	"$@" 2>/dev/null | sed '/^USER /d; s/   */|/g; s/[0-9][0-9]* (/N (/g'
}

# shows TEXT COMMAND...: that is the whole table.
shows() {
	text=$1
	shift
	same "$(table "$@")" "$text"
}

# lines LINE...
lines() {
	printf '%s\n' "$@"
}

# This user has no name.
other="nsenter -F -S 1001 -G 900 --"
more="To see whose they are, run this as root or with CAP_PERFMON."

check "nobody holds anything" shows "Nobody holds the counters." as-user perfmon who
check "a thread that measures itself" \
	shows "user|N (hold)|thread N (hold)|exclusive, counting|cycles:u,branches:u" \
	as-user hold -e cycles,branches perfmon who
sleep 1000 &
sleeper=$!
soon grep -q sleep /proc/$sleeper/comm
# shellcheck disable=SC2016
check "the ids are the process's and the target's" \
	hold -p $sleeper sh -c 'perfmon who | grep "^root  *$PPID (hold)  *thread $0 (sleep) "' $sleeper
check "priority, and a context that is stopped" \
	shows "root|N (hold)|thread N (hold)|priority, stopped|instructions:u" hold -S -i perfmon who
check "contexts that are not loaded" \
	shows "root|N (hold)|none, 3 contexts|sharing, not loaded|none" hold -s -u 3 perfmon who
check "a group" \
	shows "user|N (perfmon)|group of 2 threads, N (sh)|sharing, counting|branches:u" \
	as-user perfmon stat -e branches sh -c 'perfmon who; true'
check "sampling" contains "$(table perfmon record -o /dev/null -e branches:k perfmon who)" \
	"|sharing, sampling|branches:k"
check "several sets" contains "$(table perfmon stat -e \
	'{ref-cycles:u,branches},{ref-cycles:k}' perfmon who)" "|{ref-cycles:u,branches},{ref-cycles:k}"

check "a process's CPUs are folded into one line" \
	shows "root|N (perfmon)|CPUs 0-3|sharing, counting|cycles" perfmon stat -a -e cycles perfmon who
check "in order, and with their gaps" contains \
	"$(table hold -C 3 -C 0 -C 2 perfmon who)" "|CPUs 0,2-3|"
check "two on one CPU are told" contains \
	"$(table hold -s -C 1 -C 1 perfmon who)" "|CPU 1, 2 contexts|"
check "two processes are kept apart" shows "$(lines \
	"root|N (hold)|CPU 0|exclusive, counting|instructions:u" \
	"root|N (hold)|CPU 1|exclusive, counting|instructions:u")" hold -C 0 hold -C 1 perfmon who
check "and so are different events" shows "$(lines \
	"root|N (perfmon)|CPUs 1-3|sharing, counting|cycles" \
	"root|N (perfmon)|CPU 0|sharing, counting|cycles,UNC_CLK_UNHALTED")" \
	perfmon stat -a -e cycles,UNC_CLK_UNHALTED perfmon who

hold -k -p $sleeper
check "a context whose process has ended" \
	shows "root|N (hold), ended|thread N (sleep)|exclusive, counting|instructions:u" perfmon who
kill $sleeper
wait $sleeper 2>/dev/null
check "it goes with its target" soon shows "Nobody holds the counters." perfmon who

# Root and two users hold contexts, until the pipe is closed.
mkfifo pipe
chmod 666 pipe
hold -s -C 0 -C 1 cat pipe &
as-user hold -e branches cat pipe &
$other hold -S -e cycles hold -u 1 cat pipe &
exec 3>pipe
everybody=$(lines \
	"root|N (hold)|CPUs 0-1|sharing, counting|instructions:u" \
	"user|N (hold)|thread N (hold)|exclusive, counting|branches:u" \
	"1001|N (hold)|thread N (hold)|priority, counting|cycles:u" \
	"1001|N (hold)|none|exclusive, not loaded|none")
check "root sees everybody" soon shows "$everybody" perfmon who
check "a user sees their own, and a sum of the rest" shows "$(lines \
	"$(echo "$everybody" | grep ^user)" \
	"4 contexts are hidden from you: 1 priority on threads, 2 sharing on CPUs, 1 not loaded." \
	"$more")" as-user perfmon who
# shellcheck disable=SC2086
check "so does the other" shows "$(lines \
	"$(echo "$everybody" | grep ^1001)" \
	"3 contexts are hidden from you: 1 exclusive on threads, 2 sharing on CPUs." \
	"$more")" $other perfmon who
check "a 32-bit perfmon says the same" same "$(/opt/i386/bin/perfmon who)" "$(perfmon who)"
check "JSON" same "$(as-user perfmon who --json | sed 's/\([pt]id": \)[0-9]*/\1N/g')" "$(echo '
	{"holders": [{"uid": 1000, "user": "user", "pid": N, "process": "hold", "ended": false,
	"contexts": 1, "tid": N, "thread": "hold", "rank": "exclusive", "state": "counting",
	"events": [{"event": "branches:u", "set": 0, "sampled": false}], "branch_stack": false,
	"uncore_match": false}], "hidden": 4, "perf": false, "perf_processes": [],
	"watchdog": false, "watchdog_paused": false, "unavailable": []}' |
	tr -d '\n' | tr '\t' ' ' | cut -c2-)"
check "JSON has the CPUs" contains "$(perfmon who -j)" '"contexts": 2, "cpus": [0, 1],'
exec 3>&-
wait

name=$(printf '\033[2J\302\233\233\t\303\251')
clean=$(printf '?[2J?\357\277\275?\303\251')
check "a name cannot control the terminal" contains \
	"$(table hold -N "$name" perfmon who)" "root|N ($clean)|thread N ($clean)|"
check "nor can it in JSON" contains "$(hold -N "$name" perfmon who -j)" \
	"$(printf '"process": "\\u001B[2J\\u009b\357\277\275\\t\303\251"')"

check "an argument" refuses '"root"' perfmon who root
check "outside the group" refuses 'group "perfmon"' nsenter -F -S 1001 -G 1001 perfmon who
check "output that cannot be written" refuses "No space" sh -c 'perfmon who >/dev/full'
finish
