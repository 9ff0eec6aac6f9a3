# SPDX-License-Identifier: MIT
# shellcheck shell=sh disable=SC2016,SC2153
#
# PAPI's ctests, in the guest. Their verdicts allow errors of 100%, so the cases
# named counts/TEST check the figures too. Those named verdict/TEST or
# timed/TEST are all of the tests, held to papi.exceptions. The timed ones give
# up, or never end, unless the guest's clock suggests a fast processor.

# shellcheck source=selftests/clients/guest/lib.sh
. /checks/lib.sh

export LD_LIBRARY_PATH="/clients/lib:$LD_LIBRARY_PATH" PATH="/clients/bin:$PATH"
export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
[ "$LIBRARY" = original ] && preload=LD_PRELOAD=libperfmon.so.1
cd /clients/bin || exit
case $PERFMON_CPU in
skylake | zen)
	export PAPI_CSV_EVENT_FILE=/tmp/presets.csv
	sed -f /checks/presets.sed /checks/papi_events.csv >$PAPI_CSV_EVENT_FILE
	;;
esac

# PAPI asks for SIGRTMIN+2 with every message, and handles it only for overflows.
# The exit of an attached thread would kill it.
# shellcheck disable=SC2172 # BusyBox has no name for it
trap '' 36

# PAPI's do_flops() is 20,000,000 turns of a loop, built without optimisation:
# 10 instructions in either word size, of which 6 load and one branches.
# PAPI_FP_INS is synthetic: event 0x0410 on Nehalem, and 0x00c1 on P6. On Zen
# it is real: a turn multiplies and adds. The others lack it, so their tests
# sample PAPI_TOT_INS.
case $PERFMON_CPU in
p6) rate=194 ;;
nehalem) rate=165 ;;
zen) rate="1024 * 2 / 10" ;;
*) rate=1024 ;;
esac
library="$library BEGIN {
	TURN = 10; TURN_CYCLES = TURN + 7; FLOPS = 2e7; FP_RATE = $rate / 1024
	PAPI = 10000 # events, at most, in its own start and stop
}
function counts(what, got, want) { within(what, got, want, want + PAPI) }"

# passes [NAME=VALUE]... TEST, without privilege.
passes() {
	runs as-user env ${preload:+"$preload"} "$@" && says PASSED
}

# 200 calls of a loop of 1,000,000 instructions, half of them branches.
counts_zero() {
	passes zero || return
	expect '
		{ count[$1] = $NF }
		END {
			counts("instructions", count["PAPI_TOT_INS"], 200e6)
			counts("cycles", count["PAPI_TOT_CYC"], 300e6)
		}' && company_saw 200e6
}

# Read, reset, read, read, stop and read, with do_flops() before four of them.
counts_first() {
	passes first || return
	expect '
		BEGIN { split("1 1 2 3 3", calls) }
		/^PAPI_TOT_(INS|CYC):/ {
			for (i = 1; i <= 5; i++)
				counts($1 " " i, $(i + 1), calls[i] * FLOPS * (/INS/ ? TURN : TURN_CYCLES))
			n++
		}
		END { is("events", n, 2) }' && company_saw 600e6
}

# Five threads at once, of 500,000 to 8,000,000 turns. The two smallest share a
# variable, so the one that should have 1,000,000 may read 500,000 too.
counts_zero_pthreads() {
	passes zero_pthreads || return
	expect '
		/^Thread.*PAPI_TOT_INS/ {
			size = int($NF / TURN / 500000)
			counts(size * 500000 " turns", $NF, size * 500000 * TURN)
			threads[size]++
		}
		END {
			is("threads of the two smallest sizes", threads[1] + threads[2], 2)
			for (size = 4; size <= 16; size *= 2)
				is("threads of " size * 500000 " turns", threads[size], 1)
		}'
}

# A traced child runs 50,000,000 instructions, prints two lines and exits, while
# its parent runs twenty times as many.
counts_attach_validate() {
	passes attach_validate || return
	expect '
		/^PAPI_TOT_INS/ { count = $NF }
		END { within("instructions", count, 50e6, 50e6 + 50000) }' &&
		company_saw 1e9
}

counts_overflow() {
	passes overflow || return
	expect '
		/^handler/ { steady("address", after(" at"), 64) }
		/^Threshold/ { period = $NF }
		/^PAPI_(FP|TOT)_INS/ { events = $3 }
		/^Overflows +:/ { overflows = $NF }
		END {
			counts("events", events, int(FLOPS * TURN * FP_RATE))
			near("overflows", overflows, FLOPS * TURN * FP_RATE / period, 1)
		}' && company_saw 400e6
}

# Five profiles of 2,000,000 turns each. The first keeps every sample.
counts_profile() {
	passes NUM_FLOPS=2000000 THRESHOLD=5000 profile || return
	expect '
		/^0x/ && NF == 6 { steady("address", hex($1), 64); samples += $2 }
		END { near("samples", samples, 2e6 * TURN * FP_RATE / 5000, 2) }'
}

# 32 events over do_stuff(): do_flops(), and some 3% more in reads and stores.
# Those loops have no unconditional jump, division or square root. Zen has only
# 22 presets that are not derived, and none for conditional branches. Skylake's
# PAPI_STL_ICY wants four events in a cycle, which the model never has.
counts_multiplex2() {
	case $PERFMON_CPU in
	zen) set -- events=22 branches=PAPI_BR_INS never='PAPI_F(DV|SQ)_INS' ;;
	skylake) set -- events=32 branches=PAPI_BR_CN never=PAPI_STL_ICY ;;
	*) set -- events=32 branches=PAPI_BR_CN ;;
	esac
	passes multiplex2 || return
	expect '
		/^Added/ { added++ }
		/^PAPI_/ { count[$1] = $NF; counted += $NF > 0 || $1 == "PAPI_BR_UCN" || $1 ~ "^" never "$" }
		END {
			is("events", added, events)
			is("events that counted", counted, added)
			within("branches", count[branches], FLOPS, 1.05 * FLOPS)
		}' "$@"
}

# verdict TEST [TEXT]: it passes, or prints TEXT. Some count in kernel mode.
verdict() {
	accompany KILL 3000 env ${preload:+"$preload"} "$1" >/tmp/output 2>&1 </dev/null
	status=$?
	says "${2:-PASSED}" && { [ "$2" ] || same "$status" 0; }
}

for name in zero first zero_pthreads attach_validate overflow profile multiplex2; do
	try counts/$name counts_$name
done

# omptough closes its last context 100,000 times, and taking the PMU is slow.
if selected timed/omptough; then
	perfmon stat -o /dev/null -- sleep 1000000 &
fi

for name in $(find . -type f | cut -c3- | sort); do
	IFS='|' read -r text reason <<-END
		$(sed -nE "s/^$name\s+(any|$PERFMON_CPU)\s+//p" /checks/papi.exceptions)
	END
	text=${text% }
	case $name in
	clockres_pthreads | fork_overflow | memory | multiplex?_pthreads | omptough | sdsc[24]*)
		kind=timed
		;;
	*) kind=verdict ;;
	esac
	[ "$text" = - ] || try "$kind/$name${reason:+ # SKIP$reason}" verdict "$name" "$text"
done
finish
