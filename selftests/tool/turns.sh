#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The tool beside measurements that leave it too few counters, on a Nehalem with
# two CPUs and exact time.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# These lists take three and four of the four general counters, and no two events
# have the same selector. Yet these modifiers change no count of the subject's loop,
# which has a branch in every 500 instructions.
ours=instructions:u:c=1,branches:u,branches:u:c=1
theirs=instructions:u:inv,branches:u:inv,branches:u:c=1:edge,r08c2
# These take all four.
four=r01c2,r02c2,r04c2,r010e
cause='other measurements had the counters (see "perfmon who")'

# near COUNT EXPECTED: it is within 2%.
near() {
	between "$1" $(($2 - $2 / 50)) $(($2 + $2 / 50))
}

# says FILE TEXT: the text is there, however its lines are wrapped.
says() {
	contains "$(tr '\n' ' ' <"$1")" "$2"
}

# crowded COMMAND...: another stat counts it, and wants other events.
crowded() {
	perfmon stat -o /dev/null -e "$theirs" "$@"
}

# halves FILE MILLIONS: the first events of this CSV had half of the time, and
# are scaled to so much work. The others are branches.
halves() {
	between "$(column 11 total <"$1" | head -n 1)" 0.45 0.55 &&
		between "$(column 10 total <"$1" | head -n 1)" $(($2 * 440000)) $(($2 * 560000)) &&
		near "$(column 9 total <"$1" | head -n 1)" $(($2 * 1000000)) || ! cat "$1"
}

two_stats() {
	perfmon stat --csv -o outer -e "$theirs" \
		perfmon stat --csv -o inner -e "$ours" subject plain 400 || return
	halves inner 400 || return
	# In the inner one's turns, the outer one's events share the fourth counter.
	between "$(column 11 total <outer | head -n 1)" 0.58 0.67 &&
		near "$(column 9 total <outer | head -n 1)" 400000000 || ! cat outer || return
	# Starting the subject takes about 30,000 branches, in one turn or the other.
	for count in $(column 9 total <inner | tail -n 2); do
		between "$count" 784000 880000 || return
	done
}

# Its loop runs an instruction a nanosecond, less the kernel's part of the time.
intervals() {
	crowded perfmon stat --csv -o csv -I 10 -e "$ours" subject plain 200 &&
		halves csv 200 &&
		same "$(column 9 interval <csv | sum)" "$(column 9 total <csv | sum)" || return
	grep instructions:u: csv | sed '1d; $d' | sed '$d' | awk -F, '
		$11 < 0.3 || $11 > 0.7 || $9 < 0.8e9 * $15 || $9 > 1e9 * $15 { print; wrong++ }
		END { exit wrong || NR < 15 }'
}

per_thread() {
	crowded perfmon stat --per-thread -o report -e "$ours" subject family 100 || return
	sed -n 's/.*-[0-9]* *\([0-9,]*\) *instructions:u:c=1 .*%)$/\1/p' report | tr -d , >counts
	same "$(wc -l <counts)" 4 || ! cat report || return
	while read -r count; do
		between "$count" 95000000 105000000 || return
	done <counts
}

# Only the CPU that runs the subject is short of counters for long.
per_cpu() {
	perfmon stat -aA --csv -o csv -e "$ours" taskset 2 \
		perfmon stat -o /dev/null -e "$theirs" subject plain 400 || return
	grep ,instructions: csv >both
	tail -n 1 both >busy
	between "$(column 11 total <both | head -n 1)" 0.9 1 && halves busy 400
}

# beside OPTION...: a user's default stat runs beside root's, with these options.
beside() {
	perfmon stat --csv -o root "$@" taskset 1 \
		as-user perfmon stat --csv subject plain 200 2>user &&
		halves user 200 &&
		between "$(column 9 total <root | head -n 1)" 196000000 250000000
}

# take_turns EVENT EVENT: each is scaled to what the same run counts alone.
take_turns() {
	for event in "$1" "$2"; do
		perfmon stat -C 0 --csv -o "alone-$event" -e "$event" taskset 1 subject plain 400
	done
	taskset 1 perfmon stat -C 0 --csv -o "both-$1" -e "$1" \
		perfmon stat -C 0 --csv -o "both-$2" -e "$2" subject plain 400 || return
	for event in "$1" "$2"; do
		alone=$(column 9 total <"alone-$event")
		between "$alone" 1000 1e12 &&
			between "$(column 11 total <"both-$event")" 0.4 0.6 &&
			between "$(column 9 total <"both-$event")" $((alone * 9 / 10)) $((alone * 11 / 10)) ||
			return
	done
}

check "two stats with too many events are scaled to the work" two_stats
crowded perfmon stat -o report -e "$ours" subject plain 50
check "the text marks each count with its share" same "$(grep -c '([45].\...%)$' report)" 3
check "and says why" says report "$cause. A count that has a share"
check "and its rate is that of the whole time" between \
	"$(awk '/million per CPU/ { print $4 }' report)" 900 1000
check "JSON has the share" contains \
	"$(crowded perfmon stat --json -e "$ours" subject plain 20 2>&1)" '"share": 0.'
check "each interval is scaled, and they add up" intervals
crowded perfmon stat -r 2 --csv -o csv -e "$ours" subject plain 100
check "so is the mean of several runs" halves csv 100
check "and each thread" per_thread
check "and each CPU" per_cpu
check "a user's stat works beside root's on all CPUs" beside -a
check "and beside root's on its CPU" beside -C 0
check "it is exact on another CPU" worked "$(perfmon stat -C 0 -o /dev/null taskset 2 \
	as-user perfmon stat subject plain 5 2>&1 | grep -v '%)' | count_of instructions:u)" 5

hog self L1D:M_REPL perfmon stat -o report -e L1D:REPL:u,instructions:u subject plain 5
check "a constrained event moves out of an old program's way" \
	worked "$(grep -v '%)' report | count_of instructions:u)" 5
check "but only to counters that can count it" ends 0 "<not counted>" \
	hog self L1D:M_REPL,L1D:M_EVICT perfmon stat -e L1D:REPL true
hog self r01c2,r02c2,r04c2 perfmon record --precise -e instructions:u -c 1000000 \
	-o /dev/null subject plain 10 2>messages
check "a precise event keeps out of its way" same "$(samples_of <messages)" 10

hog self r01c2 as-user perfmon stat --csv subject plain 400 2>csv
check "the default events take turns on what an old program leaves" \
	same "$(column 11 total <csv | awk '{ print ($1 > 0.7) + ($1 == 1) }' | xargs)" "2 2 1 1 1 1 2 2 2 2"
check "and are scaled to the work" between "$(column 9 total <csv | sed -n 3p)" 784000 880000
hog self "$four" perfmon stat -o report -e instructions:u,branches subject plain 5
check "an event that always finds a counter is exact" \
	worked "$(grep -v '%)' report | count_of instructions:u)" 5
hog self "$four" perfmon stat -o report -e '{instructions:u,branches}' true
check "but events in braces wait together" same "$(grep -c '<not counted>' report)" 2

hog self "$four" perfmon stat -o report -e branches subject plain 5
check "an event that never had a turn has no count" grep -q '<not counted> *branches *(0.00%)' report
check "and the note says why" says report "Events were not counted, because $cause"
check "in JSON it is null" ends 0 '"count": null' hog self "$four" perfmon stat --json -r 2 -e branches true
hog self "$four" perfmon stat --csv -I 2 -o csv -e branches subject plain 10
check "in CSV it is empty, in each interval" same \
	"$(awk -F, 'NR > 1 && $15 > 0 { print "[" $9 $13 "]" $11 }' csv | uniq)" "[]0.000000"
hog 1 "$four" perfmon stat -a -o report -e branches true
check "a sum that lacks a CPU is called short" says report \
	"The counts are short: they lack the CPUs where an event had no turn, because other"
check "and has no rate" lacks "$(grep branches report)" '#'

# The outer one's events share the fourth counter, evenly only over many turns.
perfmon stat --csv -o outer -e "$theirs" \
	perfmon stat --no-multiplex -o report -e "$ours" subject plain 200
check "--no-multiplex wins over an earlier stat" same "$? $(grep -c '%)' report)" "0 0"
check "and is exact" worked "$(count_of instructions:u:c=1 <report)" 200
check "while the other waits" between "$(column 11 total <outer | head -n 1)" 0 0.4
rm report
check "it fails after an earlier one with priority" refuses "--no-multiplex failed: for some of the time, $cause" \
	perfmon stat --no-multiplex -o /dev/null -e "$theirs" \
	perfmon stat --no-multiplex -o report -e "$ours" subject plain 1
check "and still writes its results" says report "<not counted>"
check "it fails if it loses only part of the time" refuses "--no-multiplex failed" \
	perfmon stat --no-multiplex -o report -e "$ours" subject plain 10 hog self "$four" subject plain 10
check "and then has an estimate" between "$(count_of instructions:u:c=1 <report)" 15000000 25000000

check "two uncore stats take turns" take_turns UNC_LLC_MISS:READ UNC_LLC_HITS:READ
check "so do different offcore values" take_turns \
	OFFCORE_RESPONSE_0:ANY_REQUEST:ANY_RESPONSE:u OFFCORE_RESPONSE_0:DMND_DATA_RD:ANY_RESPONSE:u

# record_in_turns OPTION...
record_in_turns() {
	perfmon stat -o /dev/null -e "$four" perfmon record -o /dev/null "$@" subject plain 200 2>messages
}

record_in_turns -e instructions:u:c=1 -c 1000000
check "record says for what share of the time it sampled" between \
	"$(sed -n 's/.*recording is short: it sampled for \(.*\)% of the time, because other.*/\1/p' messages)" 45 55
check "and has that share of the samples" between "$(samples_of <messages)" 90 110
record_in_turns -e branches:u -F 2000
check "-F gives its rate in the time that it samples" between "$(samples_of <messages)" 170 250
hog self "$four" perfmon record -e branches -o /dev/null subject plain 5 2>messages
check "a record that never had a turn says so" says messages "sampled for 0.00% of the time"
check "and does not blame the event" lacks "$(cat messages)" seldom

hog self "$four" perfmon check >report
check "check does not blame the hardware for lost time" same "$? $(grep -c FAILED report)" "0 0"
check "but says that it lost time" grep -q "^precise sampling *skipped *it lost time, because other" report
hog self r01c2 perfmon check >report
check "it does not pass a counter that another program has" \
	grep -q "^counter PMD0 *skipped *another measurement" report
check "and tests the others" grep -q "^counter PMD1 *ok" report
finish
