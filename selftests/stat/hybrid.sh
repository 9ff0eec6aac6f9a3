#!/bin/sh
# SPDX-License-Identifier: MIT
#
# "perfmon stat" on a hybrid processor whose CPU 0 is big and CPU 1 small, with exact time.
# bounce.sh describes the work of "job bounce".

# shellcheck source=selftests/stat/rule.sh
. ./rule.sh
# shellcheck source=selftests/stat/lib.sh
. ./lib.sh

[ "$PERFMON_CPU" = alder-lake ] && big_counters=8 || big_counters=10

# report ARGUMENT...: write our CSV of a run, for "field".
report() {
	rm -f report
	$user perfmon stat --csv --all-user -o report "$@"
}

# field COLUMN EVENT [TYPE]: that column of the report's records for the event, on one line.
field() {
	awk -F, -v title="$1" -v event="$2" -v type="${3:-total}" '{ gsub(/"[^"]*"/, "") }
		NR == 1 { for (n = 1; n <= NF; n++) if ($n == title) column = n }
		$1 == type && $8 == event { print $column }' report | xargs
}

# names ARGUMENT...: the events of perf's CSV.
names() {
	as-user perfmon stat -x, -o - "$@" 2>/dev/null | cut -d, -f3 | xargs
}

# synthetic CODE BIG SMALL: what the model counts for so many instructions on each kind.
synthetic() {
	echo $((($2 * (1 + $1 % 251) + $3 * (1 + ($1 + 160) % 251)) / 1024))
}

# raw_events COUNT: synthetic events that any counter can have.
raw_events() {
	for n in $(seq "$1"); do
		printf 'r%x\n' $((0xe5 + n))
	done | xargs | tr ' ' ,
}

# all_near COUNT BIG SMALL PERCENT: the report has the right count for each of raw_events.
all_near() {
	for n in $(seq "$1"); do
		near "$(field count "$(printf 'r%x:u' $((0xe5 + n)))")" "$(synthetic $((0xe5 + n)) "$2" "$3")" "$4" || return
	done
}

# on_kind KIND: the names of the first level's shares.
on_kind() {
	echo "$level_1" | sed "s|[^ ]*|$1/&/|g"
}

user=as-user
report job bounce 20
check "the default events have one total each" worked "$(field count instructions:u)" 20
check "which is exact, and needs no further column" same \
	"$(field share cache-misses:u) $(head -n 1 report | sed 's/.*,//')" "1.000000 notes"
check "--hybrid-merge is that default" same "$(names --hybrid-merge -e cycles,cs true)" "cycles:u cs"
check "--per-kind has perf's names" same "$(names --per-kind -e cycles,cs,cpu/event=0xc0/u true)" \
	"cpu_core/cycles/u cpu_atom/cycles/u cs cpu_core/event=0xc0/u cpu_atom/event=0xc0/u"
check "but not with it" refuses "choose one of" perfmon stat --per-kind --hybrid-merge true

report --per-kind -e instructions,cycles,branches job bounce 20
check "each kind has its own work" all_between \
	"$(field count cpu_core/branches/u) $(field count cpu_atom/branches/u)" 1000000 1050000 2000000 2050000
check "the parts add up to the total" same \
	$(($(field count cpu_core/instructions/u) + $(field count cpu_atom/instructions/u))) "$(field count instructions:u)"
check "and say that they are its parts" same \
	"$(field kinds cpu_atom/cycles/u) $(field part_of cpu_atom/cycles/u)" "cpu_atom cycles:u"
check "each has its own ratio" all_between \
	"$(field metric cpu_core/instructions/u) $(field metric cpu_atom/instructions/u)" 0.9 0.91 0.62 0.63

report -e cpu_core/branches/,cpu_atom/branches/ job cpu 0 branchy 30 cpu 1 branchy 10
check "an event that names its kind is not scaled up" all_between \
	"$(field count cpu_core/branches/:u) $(field count cpu_atom/branches/:u)" 3000000 3050000 1000000 1050000
check "and has its kind's share of the time" all_between \
	"$(field kind_share cpu_core/branches/:u) $(field share cpu_core/branches/:u)" 0.72 0.78 1 1
report --cputype atom job bounce 20
check "--cputype keeps the default events to one kind" worked "$(field count cpu_atom/instructions/u)" 10
check "and any other that names none" same \
	"$(names --pmu-filter CPU_core -e cycles,cpu_atom/cycles/,cycles/name=mine/ true)" \
	"cpu_core/cycles/u cpu_atom/cycles/u mine:u"
check "it refuses an event of the other kind" refuses "no such event on cpu_atom" perfmon stat --cputype atom -e slots true
check "and a kind that there is not" refuses "only cpu_core and cpu_atom" perfmon stat --cputype lowpower true

# Only the big cores count L1-dcache-load-misses, which is one load in 32.
misses=L1-dcache-load-misses
report -e L1-dcache-loads,$misses job cpu 0 loads 10 cpu 1 loads 30
check "an event that one kind lacks is not scaled up" near "$(field count $misses:u)" "4000000 / 32" 2
check "it has the time in which it could count" all_between "$(field kind_share $misses:u) $(field share $misses:u)" 0.22 0.28 1 1
check "its ratio is of that kind's loads" near "$(field metric $misses:u)" "100 / 32" 0.1
check "the text says so" ends 0 "% of the time on cpu_core)" perfmon stat -e $misses job bounce 1
check "and a note, in perf's formats too" ends 0 "# perfmon: $misses can be counted only on cpu_core" \
	perfmon stat -x, -e $misses job bounce 1
check "whose percentage is of all the time" between \
	"$(perfmon stat -x, -o - -e $misses job cpu 0 work 10 cpu 1 work 30 2>/dev/null | cut -d, -f5)" 22 28
check "and our JSON" ends 0 '"share": 1.0, "kinds": ["cpu_core"], "kind_share": 0.' perfmon stat --json -e $misses job bounce 1
check "on the other kind it is not counted" ends 0 "<not counted>  $misses" taskset 2 perfmon stat -e $misses true
check "on its own kind there is nothing to say" lacks "$(taskset 1 perfmon stat -e $misses true 2>&1)" cpu_core
report -d job cpu 0 loads 100 cpu 1 loads 100
check "-d has events of both kinds, and of one" all_between \
	"$(field count L1-dcache-loads:u) $(field count $misses:u)" 78000000 82000000 1200000 1300000

report -e "$(raw_events "$big_counters")" --per-kind job cpu 0 work 50 cpu 1 work 100
check "a set has all of a big core's counters" same "$(grep -c 'cpu_core/r.*,1.000000,' report)" "$big_counters"
check "on a small core its events take turns" all_near "$big_counters" 50000000 100000000 1
check "and a note says so" contains "$(cat report)" "small cores have too few counters"
check "--no-multiplex refuses that" refuses "separate runs" perfmon stat --no-multiplex -e "$(raw_events "$big_counters")" true
check "and so do braces" refuses "Without the braces" perfmon stat -e "{$(raw_events "$big_counters")}" true
check "unless they are for the big cores" ends 0 "" perfmon stat --cputype core -e "{$(raw_events "$big_counters")}" true
report -e "$(raw_events $((2 * big_counters)))" job cpu 0 work 100 cpu 1 work 200
check "twice as many take two sets" contains "$(cat report)" "turns in 2 sets"
check "and are estimated for each kind" all_near $((2 * big_counters)) 100000000 200000000 1
report -e "{$(raw_events 6)},{instructions,r11,r12,r13,r14}" job bounce 200
check "groups take turns" all_between "$(field share instructions:u) $(field count instructions:u)" 0.45 0.55 196000000 204000000

# The fifth set's first turn comes after the thread has left the big core for good.
full="{$(raw_events 6)}"
taskset 1 perfmon stat --csv --all-user --per-kind -o report -e "$full,$full,$full,$full,{instructions}" \
	taskset 2 job work 30
check "a kind on which an event had no turn is estimated from the other" same \
	"$(field count cpu_core/instructions/u)$(grep -c 'are short' report) $(
		awk "BEGIN { print ($(field count instructions:u) > $(field count cpu_atom/instructions/u)) }")" "0 1"

report -e branches --per-thread --per-kind job cpu 0 branchy 10 thread a cpu 1 branchy 20
check "each thread has its kinds" all_between "$(field count cpu_core/branches/u) $(field count cpu_atom/branches/u)" \
	1000000 1050000 0 1000 0 50000 2000000 2001000
report -e branches,$misses -I 3 job bounce 20
check "intervals add up to the total" same "$(field count branches:u interval | xargs -n 1 | sum)" "$(field count branches:u)"
report -e branches -r 3 --per-kind job bounce 20
check "-r has the mean of each kind" all_between \
	"$(field count branches:u) $(field count cpu_atom/branches/u) $(field stddev branches:u)" 3000000 3050000 2000000 2050000 0 100
mkfifo go
job await go bounce 20 &
check "-p follows a process" between "$(counted branches:u -p $! -- sh -c 'echo >go; sleep 0.1')" 3000000 3010000
wait

# like_perf MASK EVENT: on the CPUs of MASK, both tools have the same name and nearly the same count.
like_perf() {
	ours=$(taskset "$1" perfmon stat -x, -e "$2" job branchy 10 2>&1)
	perfs=$(taskset "$1" perf stat -x, -e "$2" job branchy 10 2>&1)
	same "$(echo "$ours" | cut -d, -f3)" "$(echo "$perfs" | cut -d, -f3)" && near "${ours%%,*}" "${perfs%%,*}" 0.1
}

if [ "$PERFMON_CPU" = alder-lake ]; then
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	check "perf agrees on a big core" like_perf 1 cpu_core/br_inst_retired.cond/u
	check "and on a small one" like_perf 2 cpu_atom/br_inst_retired.cond/u
fi

user=
report -a -e branches,$misses job bounce 20
check "-a has one total" between "$(field count branches:u)" 3000000 3100000
check "and the share of the CPUs that have an event" between "$(field kind_share $misses:u)" 0.49 0.51
report -aA -e branches,$misses job bounce 20
check "each CPU has its own" all_between "$(field count branches:u)" 1000000 1100000 2000000 2100000
check "and no line for what its kind lacks" same "$(field cpu $misses:u)" 0
report -C 1 -e branches job bounce 20
check "-C has a small core's" between "$(field count branches:u)" 2000000 2100000
check "cpu= keeps the time-stamp counter to one kind's CPUs" same \
	"$(perfmon stat -aA -x, -o - -e msr/tsc,cpu=cpu_atom/ true | cut -d, -f1)" CPU1
check "a socket has the number of each kind's CPUs" same \
	"$(perfmon stat -a --per-socket --per-kind -x, -o - -e cycles true | cut -d, -f2,5 | xargs)" "1,cpu_core/cycles/ 1,cpu_atom/cycles/"

# shellcheck disable=SC2046
for user in as-user env; do
	report --topdown --per-kind job bounce 40
	check "$user: the big core's shares" all_between "$(values "$(on_kind cpu_core)" <report)" $(ruled_shares 0.4 "$width" 10 0 1)
	check "$user: the small core's" all_between "$(values "$(on_kind cpu_atom)" <report)" $(ruled_shares 0.2 "$small_width" 5 2 1)
done
report --topdown job cpu 0 branchy 10 cpu 1 loads 50
# shellcheck disable=SC2046
check "the total is weighted by the slots" all_between "$(values "$level_1" <report)" \
	$(ruled_shares 0.2 "$width" 10 0 1 "$small_width" 50 20 10)
report -aA --topdown job bounce 40
check "each CPU has its shares" same "$(field cpu tma_retiring total_metric)" "0 1"
check "in perf's format too" same "$(perfmon stat -aA -x, -o - --topdown true | grep -c '^CPU[01]\(,[0-9.]\+\)\{4\},$')" 2
taskset 2 perfmon stat --csv -o report --topdown job work 1
check "one kind alone makes a total" add_up_to 100 "$(values "$level_1" <report)"
check "and a note tells of the other" ends 0 "Nothing ran on cpu_core" taskset 2 perfmon stat --topdown --per-kind true
report --td-level 2 job bounce 40
check "the second level takes no turns" same "$(field share tma_fetch_latency total_metric)" 1.000000
check "its shares split the first's" add_up_to "$(values tma_frontend_bound <report) + $(values tma_bad_speculation <report)" \
	"$(values tma_fetch_latency tma_fetch_bandwidth tma_branch_mispredicts tma_machine_clears <report)"
check "and those of one kind are of its own slots" all_between \
	"$(values cpu_core/tma_memory_bound/ cpu_atom/tma_resource_bound/ <report)" 0 0.5 24.8 25.2
check "beside the slots, topdown-* is for each kind" same "$(names -e '{slots,topdown-retiring}' true)" \
	"slots:u cpu_core/topdown-retiring/u cpu_atom/topdown-retiring/u"

report -M flops job cpu 0 flops 1000 cpu 1 work 1
if [ "$PERFMON_CPU" = alder-lake ]; then
	check "Gracemont has no flops, so they are the big core's" same "$(values cpu_core/flops/ flops <report)" "31000.000000  "
	check "and a note says so" contains "$(cat report)" "flops is counted only on cpu_core"
else
	check "flops is the sum of both kinds'" same "$(values flops <report)" \
		"$((31000 + $(field count cpu_atom/fp_flops_retired.all/u))).000000 "
fi

report -M tma_retiring job bounce 40
# shellcheck disable=SC2046
check "a metric of the tables has a formula for each kind" all_between \
	"$(values cpu_core/tma_retiring/ cpu_atom/tma_retiring/ <report)" \
	$(ruled_shares 0.4 "$width" 10 0 1 | head -n 1) $(ruled_shares 0.2 "$small_width" 5 2 1 | head -n 1)
check "--cputype chooses one" same \
	"$(taskset 2 perfmon stat --cputype atom -x, -M tma_retiring true 2>&1 | grep -c 'cpu_atom.*%  tma_retiring$')" 1
check "or refuses it" refuses "on cpu_atom" perfmon stat --cputype atom -M tma_heavy_operations true
check "list names a metric once" same "$(perfmon list --names metric tma_heavy_operations tma_retiring | grep -cx tma_retiring)" 1

mkdir -p tables/own
printf 'Family-model,Version,Filename,EventType\nGenuineIntel-6-[0-9A-F]*,v1,own,core\n' >tables/mapfile.csv
printf '%s' '[{"MetricName": "rate", "MetricExpr": "L1\\-dcache\\-loads / L1\\-dcache\\-load\\-misses"}]' >tables/own/metrics.json
user="env PERFMON_EVENT_DIR=$PWD/tables"
report -e L1-dcache-loads -M rate job cpu 0 loads 10 cpu 1 loads 30
check "a metric of no kind has only the kinds that have all its events" near "$(values cpu_core/rate/ <report)" 32 0.1

# saved FILE BIG SMALL ARGUMENT...
saved() {
	file=$1 work="job cpu 0 work $2 cpu 1 work $3"
	shift 3
	# shellcheck disable=SC2086
	perfmon stat --json -o "$file" "$@" $work
}

saved old 10 30 -e instructions:u --per-kind
saved new 30 10 -e instructions:u --per-kind
saved more 10 32 -e instructions:u
check "diff judges the total, wherever the work ran" ends 0 cpu_core/instructions/u perfmon diff --fail-above 1% old new
check "and pairs it with a report that has no kinds" ends 1 FAILED perfmon diff --fail-above 1% old more
perfmon merge --json old new >merged
check "merge adds up each kind" worked "$(perfmon merge merged | awk '$5 == "cpu_core/instructions/u" { gsub(",", ""); print $1 }')" 40 2
saved old 30 10 -e cpu_core/instructions/u
saved new 10 50 -e cpu_core/instructions/u
check "a count that lacks a kind's time is not judged" refuses "may miss some of the work" perfmon diff --fail-above 1% old new
finish
