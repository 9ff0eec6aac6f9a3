#!/bin/sh
# SPDX-License-Identifier: MIT
#
# -M, on Skylake and Zen, with exact time.

# shellcheck source=selftests/stat/lib.sh
. ./lib.sh

# flops as-user|"" ARGUMENT...
flops() {
	user=$1
	shift
	$user perfmon stat -x, -o - -M flops "$@" | metric flops
}

# A processor's tables, with these metrics: NAME GROUP FORMULA...
make_tables() {
	mkdir -p tables/made-up
	printf 'Family-model,Version,Filename,EventType\n[A-Za-z]*-[0-9]*-[0-9A-F]*,v1,made-up,core\n' >tables/mapfile.csv
	{
		echo '[{}'
		printf ',{"MetricName": "%s", "MetricGroup": "%s", "MetricExpr": "%s"}\n' "$@"
		echo ',{"MetricName": "scaled", "MetricExpr": "branches / instructions", "ScaleUnit": "100%"}]'
	} >tables/made-up/metrics.json
	export PERFMON_EVENT_DIR="$PWD/tables"
}

value() {
	name=$1
	shift
	as-user perfmon stat -x, -o - -M "$name" "$@" | metric "$name"
}

# The parts of the job differ, so counts from different turns would not agree.
stay_together() {
	as-user perfmon stat -x, -o - -M Same job branchy 2 work 3 branchy 1 work 1 loads 2 >report
	same "$(for name in one two three; do metric "$name" <report; done | xargs)" "0.00 0.00 0.00" &&
		between "$(sed -n 1p report | cut -d, -f5)" 10 70
}

# sets OPTION...: the number of event sets, and of events in them.
sets() {
	perfmon stat --dry-run "$@" | awk '/^Set/ { sets++ } / counts / { events++ } END { print sets, events }'
}

# Each half has as many events as there are counters beside two for the branches.
nothing='branches - branch\\-instructions'
counters=4 first_half='r0011 + r0012' second_half='r0015 + r0016'
if [ "$PERFMON_CPU" = zen ]; then
	counters=6 first_half="$first_half + r0013 + r0014" second_half="$second_half + r0017 + r0018"
fi

check "-M flops counts each operation of a loop" same "$(flops as-user job flops 100000)" 3100000.00
check "in threads and children too, and for root" same \
	"$(flops '' job flops 1 thread a flops 20 child b flops 300)" $((31 * 321)).00
check "and none where there is none" same "$(flops as-user job work 1)" 0.00
check "for each thread" same "$(flops as-user --per-thread job flops 10 thread a flops 200 | xargs)" "6200.00 310.00"
check "for each interval" same "$(flops as-user -I 1 job flops 1000000 | sum)" 31000000
check "for each CPU" same "$(flops '' -aA taskset 2 job flops 1000 | xargs)" "0.00 31000.00"
check "the text has it" ends 0 " 31,000  " perfmon stat -M FLOPS job flops 1000
check "and our JSON" ends 0 '"metrics": [{"name": "flops", "value": 31000.0,' \
	perfmon stat --json -M flops job flops 1000
check "and our CSV" same "$(perfmon stat --csv -o - -M flops job flops 1000 | column 13 total_metric | head -n 1)" \
	31000.000000
perfmon stat -j -o - -M flops job flops 1000000 doze 50 >report
check "gflops is that in a second" near "$(sed -n 's/.* \([0-9.]*\), .*  gflops.*/\1/p' report)" \
	"31000000 / $(awk -F'"' '/duration_time/ { print $4 }' report)" 0.1

check "neither it nor --topdown needs the tables" same "$(PERFMON_EVENT_DIR=/tmp/absent perfmon stat --topdown -M flops true 2>&1 |
	grep -c -e _bound -e ' flops  ')" 3

make_tables \
	ipb 'Ratios;Few' 'instructions / branches' \
	nested Ratios '2 * IPB' \
	constant '' '#num_cpus_online + #smt_on' \
	wide '' '#core_wide' \
	rate '' 'instructions / duration_time / #SYSTEM_TSC_FREQ' \
	undefined '' 'instructions / major\\-faults' \
	unknown Few 'no_such_event / cycles' \
	kernel Few 'instructions:k' \
	broken 'Few;None' '1 + (2' \
	one Same "$nothing + 0 * ($first_half)" \
	two Same "$nothing + 0 * ($second_half)" \
	three Same "$nothing + 0 * r0011"
check "a metric of the tables" near "$(value ipb job branchy 50)" 10 0.5
check "one that uses another, in any case" near "$(value nested job branchy 50)" 20 0.5
check "its scale and its unit" ends 0 ",10.0,%  scaled" perfmon stat -x, --all-user -M Scaled job branchy 200
check "the machine's constants" same "$(value constant true)" 2.00
check "and the target's" same "$(value wide true) $(perfmon stat -a -x, -o - -M wide true | metric wide)" "0.00 1.00"
check "a time is in seconds, and the guest runs an instruction for each tick" between \
	"$(value rate job work 200)" 0.95 1.0
check "a division by 0 is said to be that" ends 0 "divides by a count of 0" perfmon stat -M undefined true
check "an event is counted once for all metrics and -e" same "$(sets -e instructions -M Ratios)" "1 2"
check "if they do not fit, metrics share what they can" same "$(sets -M Same)" "2 $((2 * counters))"
check "and each has its events in the same turns" stay_together
check "--no-multiplex refuses that" refuses "separate runs" perfmon stat --no-multiplex -M Same true
check "a metric names the event that it lacks" refuses 'no event "no_such_event"' perfmon stat -M unknown true
check "or the privilege" refuses CAP_PERFMON as-user perfmon stat -M kernel true
check "or the fault in its formula" refuses 'where ")" should follow' perfmon stat -M broken true
as-user perfmon stat -x, -o - -M few true >report 2>errors
check "of a group, the others are worked out" between "$(metric ipb <report)" 2 10
check "and those are named" same "$(cut -d' ' -f3-6 errors | xargs)" \
	"broken is left out: kernel is left out: unknown is left out:"
check "a group with none is refused" refuses "any metric of None" perfmon stat -M None true
check "a misspelt name" refuses "did you mean nested" perfmon stat -M nestde true
check "list has those that can be had" same \
	"$(as-user perfmon list --names metric Few)" ipb
check "and with --all, says what the others lack" contains "$(perfmon list --all metric broken)" "cannot be read"
finish
