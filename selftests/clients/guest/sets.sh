# SPDX-License-Identifier: MIT
# shellcheck shell=sh disable=SC2016,SC2154
#
# The examples that switch between event sets.

# A set's turn is some 370,000 instructions at any clock rate. It is out of step
# with record's passes, which would otherwise all take the time of one set.
freq=$((2700 / NS))

# Three sets take a second each. A fourth is left at its first overflow, and
# notifies once it has seen 256 cycles, which takes it a few visits.
case_set_notify() {
	runs as-user "$bin/set_notify" 1 || return
	expect '
		/^Notification/ { n++; is("set", after("set"), 3) }
		/^set0/ { within("rounds to a notification", $2 - runs, 1, 256); runs = $2 }
		/^set[12]/ { is("runs", $2, runs) }
		END { is("notifications", n, 3) }'
}

# multiplexed ROUNDS PERCENT UNREAD PROGRAM OPTION...: so many rounds, in two sets.
# One of them sees each iteration, but for UNREAD runs, and each scales to within
# PERCENT of the whole.
multiplexed() {
	nr_rounds=$1 percent=$2 unread=$3
	shift 3
	rounds "$nr_rounds" |
		runs "$@" --set="$instructions" --set="$branches" client-workload || return
	expect '
		NR == 1 { all = nr_rounds * ITERATIONS }
		/^ *00[01] / {
			each = $1 + 0 ? BRANCHES : INSNS
			seen += $2 / each
			within("runs", $3, 20, 200)
			near($1 + 0 ? "scaled branches" : "scaled instructions", $4,
			     all * each, all * each * percent / 100)
		}
		END {
			slack = ITERATIONS / 10
			run = 1e9 / freq / NS / INSNS
			within("iterations seen", seen, all - unread * run - slack, all + slack)
		}' nr_rounds="$nr_rounds" freq="$freq" percent="$percent" unread="$unread" &&
		company_saw "${nr_rounds}e6"
}

# This one switches by itself, scales by runs, and never reads its last run.
case_multiplex() {
	multiplexed 30 10 1 as-user taskset -c 0 "$bin/multiplex" --freq="$freq"
}

# From another CPU it would miss what happens between its read and its write.
case_multiplex_system() {
	multiplexed 30 10 1 taskset -c 1 "$bin/multiplex" --freq="$freq" --system-wide --cpu=1
}

# Under stat at this slow clock, an estimate can be 1.5% off however long it runs.
# With 60 rounds, chance adds little to that.
case_multiplex2() {
	multiplexed 60 2 0 as-user "$bin/multiplex2" --freq="$freq"
}

# It turns the frequency into a period at the nominal clock rate.
case_multiplex2_overflow() {
	multiplexed 60 2 0 as-user "$bin/multiplex2" --freq=2000 --ovfl-switch
}

# Version 2 gives its process id as the CPU.
case_multiplex2_system() {
	if [ "$version" = v2 ]; then
		ends 1 "$bin/multiplex2" --freq="$freq" --system-wide true &&
			says 'pfm_load_context error errno 22'
		return
	fi
	multiplexed 60 2 0 taskset -c 1 "$bin/multiplex2" --freq="$freq" --system-wide --cpu=1
}

# It never prints a counter. But sets stop rotating when an overflow masks them,
# so the runs show when 5,000,000 instructions were up. Its options are shifted
# by one: --next-set sets the time-out. Version 3 cannot make a set at all.
case_pfmsetup() {
	sets='ce 1 0 --next-set 10000000
		ce 1 1 --next-set 10000000'
	if [ "$version" = v3 ]; then
		script "$sets"
		ends 22 "$bin/pfmsetup" /tmp/script && says "command 'ce' (line 2)" &&
			script '' && rounds 20 | runs as-user "$bin/pfmsetup" /tmp/script &&
			says 'Closed and freed context 1'
		return
	fi
	script "$sets" 'ge 1 0'
	rounds 20 | runs as-user "$bin/pfmsetup" /tmp/script || return
	expect '
		/Runs:/ { runs = $NF }
		END { within("runs", runs, 5e6 * NS / 1e7, 1.2 * SLOWER * 5e6 * NS / 1e7 + 1) }'
}

# script BEFORE [AFTER]
script() {
	cat >/tmp/script <<-END
		cc 1
		$1
		wpmc 1 0 0 0x5100c0
		wpmd 1 0 0 -5000000
		run 1 client-workload
		load 1 0 1
		start 1 0
		resume 1
		wait 1
		rpmd 1 0 0
		${2-}
		close 1
	END
}
