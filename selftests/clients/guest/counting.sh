# SPDX-License-Identifier: MIT
# shellcheck shell=sh disable=SC2016,SC2154
#
# The examples that describe the PMU, and those that count. Their default events
# are cycles and instructions, in that order.

# The code of $branches, the number of counters, and two registers' addresses.
case $PERFMON_CPU in
p6) code=c4 counters=2 pmc1=187 pmd1=c2 ;;
nehalem) code=c4 counters=$((4 + 3 + 9)) pmc1=187 pmd1=c2 ;;
skylake) code=c4 counters=$((4 + 3)) pmc1=187 pmd1=c2 ;;
zen) code=c2 counters=6 pmc1=c0010202 pmd1=c0010203 ;;
esac

case_check_events() {
	runs "$bin/check_events" "$branches" || return
	[ "$PERFMON_CPU $LIBRARY" = 'nehalem original' ] && umask=04 || umask=00
	# Enabled, interrupting, user mode; the unit mask; the code.
	says "PMC0=0x51$umask$code"
}

case_showevtinfo() {
	runs "$bin/showevtinfo" "^${branches%:*}\$" && says ": 0x$code" && says ': [ 0 1 '
}

# Version 3 never asks what is available, and prints what was on its stack.
case_whichpmu() {
	runs as-user "$bin/whichpmu" || return
	expect '
		/^number of (implemented|counters)/ { implemented = $NF }
		/^number of counters/ { counters = $NF }
		/^number of available/ && version == "v2" { is("available " $4, $NF, implemented) }
		END { is("counters", counters, all) }
		' all="$counters" version="$version"
}

case_showreginfo() {
	runs as-user "$bin/showreginfo" &&
		says "$(cat /sys/kernel/perfmon/pmu_desc/model)" || return
	expect '
		$1 == "pmc1" { select = hex($7) }
		$1 == "pmd1" { counter = hex($7) }
		/PMC registers/ { listed = $1 + $4 }
		END {
			is("address of PMC1", select, hex(pmc1))
			is("address of PMD1", counter, hex(pmd1))
			is("registers", listed, files)
		}' pmc1="$pmc1" pmd1="$pmd1" \
		files="$(find /sys/kernel/perfmon/pmu_desc -name name | wc -l)"
}

# It spins for 10 s in a load, a test and a branch. The kernel takes a little.
case_self() {
	runs as-user "$bin/self" || return
	expect '
		/^PMD/ { count[n++] = $2 }
		END {
			within("instructions", count[1], 0.9 * 10e9 / NS / SLOWER, 10e9 / NS)
			near("cycles", count[0], count[1] * 5 / 3, 2000)
		}' && company_saw $((7800000000 / NS))
}

# The kernel's count of the parent's reads says how often it went round its loop.
# Each time is the same few instructions, which the child's would add to.
case_self_pipe() {
	runs as-user sh -c 'LD_BIND_NOW=1 "$@" && cat /proc/$$/io' - "$bin/self_pipe" \
		"$instructions" "$branches" || return
	expect '
		/^PMD/ { count[n++] = $2 }
		/^syscw/ { turns = $2 }
		END {
			within("round trips", turns, 1000, 1e9)
			for (n = 0; n < 2; n++) {
				each = count[n] / turns
				near(n ? "branches a trip" : "instructions a trip", each,
				     int(each + 0.5), n ? 0.05 : 0.2)
			}
			within("two system calls, in branches", each, 8, 24)
		}'
}

# counted INSTRUCTIONS: the totals of the lines printed, after 20 rounds.
counted() {
	expect '
		/^PMD/ { count[n++ % 2] += $2 }
		END {
			is("instructions", count[1], '"$1"')
			near("cycles", count[0], 20 * ITERATIONS * CYCLES, 20 * 20)
		}'
}

case_task() {
	rounds 20 | runs as-user "$bin/task" client-workload &&
		counted '20 * ROUND + EXIT' && company_saw 20e6
}

# attach PROGRAM SECONDS [ARGUMENT]: to a workload that waits for its input, runs
# 20 rounds, and exits after SECONDS more. One that does not trace needs privilege.
attach() {
	{ sleep 4 && rounds 20 && sleep "$2"; } | as-user client-workload &
	sleep 1
	case $1 in
	*_np) runs "$bin/$1" $! "$3" ;;
	*) runs as-user "$bin/$1" $! ${3:+"$3"} ;;
	esac
}

# The workload has run 5 instructions by then, but ptrace has it repeat the last.
case_task_attach() {
	attach task_attach 0 && counted '20 * ROUND + EXIT - 4'
}

case_task_attach_timeout() {
	attach task_attach_timeout 0 8 && counted '20 * ROUND + EXIT - 4' &&
		attach task_attach_timeout 10 8 && counted '20 * ROUND + 1'
}

case_task_attach_timeout_np() {
	attach task_attach_timeout_np 10 8 && says detached && counted '20 * ROUND' &&
		attach task_attach_timeout_np 0 8 && says terminated &&
		counted '20 * ROUND + EXIT - 5'
}

# In 4 s, have CPU 0 run 20 rounds and CPU 1 run 40.
load_cpus() {
	for cpu in 0 1; do
		{ sleep 4 && rounds $((20 * (cpu + 1))); } | taskset -c $cpu client-workload &
	done
	sleep 1
}

# system_wide PROGRAM CPUS READINGS: it counts kernel mode too. The median reading
# shows what the idle kernel adds; with only one, allow for 10 s of its ticks. The
# least would not do, as an idle CPU of the i386 kernel can grow busier for good.
system_wide() {
	load_cpus
	runs "$bin/$1" || return
	expect '
		/^CPU.*INST/ {
			readings++
			cpu = after("CPU")
			count = /delta/ ? after("delta") : $3 + 0
			total[cpu] += count
			for (i = ++n[cpu]; i > 1 && sorted[cpu, i - 1] > count; i--)
				sorted[cpu, i] = sorted[cpu, i - 1]
			sorted[cpu, i] = count
		}
		END {
			for (cpu in total) {
				user = 20 * (cpu + 1) * ROUND
				idle = each > 1 ? sorted[cpu, each / 2] : 0
				within("instructions on CPU " cpu, total[cpu] - each * idle,
				       user - 1e6, user + 12e6 + (each > 1 ? 0 : 15e6))
				found++
			}
			is("CPUs", found, cpus)
			is("readings", readings, cpus * each)
		}' cpus="$2" each="$3"
}

case_syst() { system_wide syst 1 10; }
case_syst_np() { system_wide syst_np 1 10; }
case_syst_multi_np() { system_wide syst_multi_np 2 20; }
case_syst_smp() { system_wide syst_smp 2 1; }

# It prints each interval's user cycles as a percentage of the clock rate, to
# two places. It does not count while it draws, so one interval holds the whole
# load. Up to 10,000 cycles of each of record's passes are in user mode.
case_rtop() {
	load_cpus
	TERM=vt100 TERMINFO=/clients/terminfo accompany INT 12 "$bin/rtop" -d 10 \
		--outfile /tmp/rtop </dev/tty1 >/dev/tty1 2>/tmp/errors &&
		company_saw 1 || return
	cat /proc/cpuinfo /tmp/rtop.cpu0 /tmp/rtop.cpu1 >/tmp/output
	expect '
		/^cpu MHz/ { percent = $NF * 1e6 / 100 }
		/^# Results/ { cpu = after("CPU") }
		/^[0-9]/ { total[cpu] += $2 * percent }
		END {
			for (cpu = 0; cpu < 2; cpu++) {
				all = 20 * (cpu + 1) * ITERATIONS * CYCLES
				within("cycles on CPU " cpu, total[cpu], 0.99 * all,
				       all + 0.2 * percent + !cpu * 12 * PASSES * 10000)
			}
		}'
}
