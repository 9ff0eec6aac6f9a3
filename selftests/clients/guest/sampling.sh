# SPDX-License-Identifier: MIT
# shellcheck shell=sh disable=SC2016,SC2154
#
# The examples that take overflow messages and samples.

# notified PROGRAM TIMES: every 10^9 cycles, or 10^7 if it is hurried, it prints
# the instructions since the last time. Its loop has 3 instructions in 5 cycles.
notified() {
	[ "$hurry" ] && period=10000000 || period=1000000000
	runs as-user env LD_BIND_NOW=1 LD_PRELOAD="$hurry" "$bin/$1" || return
	expect '
		/^Notification/ { n++; near("instructions", $3, period * 3 / 5, 1000) }
		/ip=/ { steady(n > 3 ? "later address" : "address", after("ip"), 16) }
		END { is("notifications", n, times) }' times="$2" period="$period" &&
		company_saw $(($2 * period * 3 / 5))
}

case_notify_self() { notified notify_self 3; }
case_notify_self2() { notified notify_self2 20; }
case_notify_self3() { notified notify_self3 40; }
case_notify_self_fork() { notified notify_self_fork 6 && says 'child terminates'; }

# It stores 10^9 integers, at most 4 at a time, and samples every 2,400,000
# cycles. An instruction takes one or two, and its page holds under 100 samples.
case_self_smpl() {
	runs sh -c 'echo "pid $$" && exec "$0"' "$bin/self_smpl" || return
	expect '
		/^pid/ { pid = $2 }
		/^Entry/ {
			is("process", after("PID"), pid)
			is("thread", after("TID"), pid)
			if (n++)
				within("instructions between samples",
				       (after("STAMP") - last) / NS, 2.4e6 / 2,
				       2.4e6 * 1.25 * SLOWER)
			last = after("STAMP")
		}
		END { within("samples", n, 1e9 / 4 / 2.4e6, 1e9 * 4 / 2.4e6) }'
}

# Each thread prints its signals and its passes through a loop of 250,000 turns.
# A turn takes a few cycles, and the same in every thread. Version 3 directs its
# signals to the process, where any thread may take one, and only real-time ones
# are not merged. The threads share a CPU: at this slow clock the emulator can give
# another CPU a twelfth of the turns, too few signals to compare.
case_self_smpl_multi() {
	if [ "$version" = v2 ]; then
		runs as-user taskset -c 0 "$bin/self_smpl_multi" -t 8 -p 100000 -n 4 -f &&
			threads=4
	else
		runs as-user taskset -c 0 "$bin/self_smpl_multi" 8 100000 40 && threads=2
	fi || return
	expect '
		# The signal handler prints this, even in the middle of another line.
		sub(/\(bad thread\).*/, "") { begun = begun $0; next }
		{ $0 = begun $0; begun = "" }
		/Kiter/ { signals[after("fd")] += after("count"); passes[after("fd")] += after(" iter") }
		/bad_msg/ {
			gsub(/\[[0-9]*\]/, "")
			if (version == "v2")
				is("signals in the wrong thread", after("mismatch"), 0)
			is("bad messages and restarts", after("bad_msg") + after("bad_restart"), 0)
			n++
		}
		END {
			is("threads", n, threads)
			for (fd in signals) {
				cycles = signals[fd] * 100000 / (passes[fd] * 250000)
				within("cycles a turn", cycles, 3, 20)
				steady("cycles a turn, beside the first thread", cycles,
				       cycles / 50)
			}
		}' threads="$threads" version="$version"
}

# sampled LEAST: 30 rounds at a period of 100,000 to 100,255 cycles give that share
# of their samples, or more. Each has the instructions since the one before.
sampled() {
	expect '
		/^entry/ {
			n++
			in_workload("address", after("IIP"))
			within("period", after("LAST_VAL"), 100000, 100255)
			periods[after("LAST_VAL")]
		}
		/^PMD/ { near("instructions", /=/ ? $3 : hex($0), 100128 * INSNS / CYCLES, 100) }
		END {
			all = 30 * ITERATIONS * CYCLES / 100128
			within("samples", n, all * least - 1, all + 1)
			for (period in periods)
				kinds++
			within("different periods", kinds, 10, 256)
		}' least="$1" && company_saw 30e6
}

# Unless it is blocked, the workload runs on unseen while a full buffer is read.
case_task_smpl() {
	rounds 30 | runs as-user "$bin/task_smpl" client-workload && sampled 0.4
}

case_task_smpl_block() {
	rounds 30 | runs as-user "$bin/task_smpl" --ovfl-block client-workload && sampled 1
}

case_task_smpl_user() {
	rounds 30 | runs as-user "$bin/task_smpl_user" --ovfl-block client-workload && sampled 1
}

# Version 2 gives its process id as the CPU.
case_task_smpl_user_system() {
	if [ "$version" = v2 ]; then
		ends 1 "$bin/task_smpl_user" --system-wide true &&
			says 'pfm_load_context error errno 22'
		return
	fi
	# It notices the end of its command only at the next sample.
	{ sleep 10 && rounds 1; } | taskset -c 0 client-workload &
	rounds 30 | runs "$bin/task_smpl_user" --system-wide client-workload || return
	expect '
		/^entry/ { is("CPU", after("CPU"), 0); n += after("IIP") >= AT_CALL && after("IIP") <= AT_RET }
		END { within("samples in the workload", n, 20, 31 * ITERATIONS * CYCLES / 100000) }'
}

# Every 240,000 instructions, in kernel mode too. A record has the state after an
# instruction, and EAX counts the iterations down. The program cannot block its
# command, so they share a CPU: on another, it would run on unseen. Chance decides
# which few records fall in the kernel.
case_smpl_pebs() {
	rounds 30 | runs taskset -c 0 "$bin/smpl_pebs" client-workload || return
	expect '
		/^max PEBS entries/ { room = $NF }
		/^entry/ && $6 !~ /0xffff/ {
			ip = after(" IP")
			is("address is an instruction of the loop",
			   ip == AT_CALL || ip == AT_DEC || ip == AT_JNZ || ip == AT_RET, 1)
			within("EAX", after("EAX"), 0, ITERATIONS)
			# Inside the call, the return address is on the stack.
			stack = hex(substr($5, length($5) - 7)) + 8 * (ip == AT_RET)
			steady("ESP", stack, 0)
			is("status", after("OVFL"), 1)
			if (n && after("entry") == number + 1 && (number + 1) % room)
				within("iterations between records",
				       (eax - after("EAX") + ITERATIONS) % ITERATIONS,
				       0.8 * 240000 / INSNS, 240000 / INSNS + 1)
			number = after("entry"); eax = after("EAX")
			n++
		}
		END {
			all = 30 * ROUND / 240000
			within("records", n, 0.9 * all, 1.1 * all)
			within("buffers", n / room, 2, 10)
		}'
}

# core_pebs PROGRAM: every 100,000 instructions, a record has the state
# after one, and EAX counts the iterations down. Two of the programs count kernel mode
# too, and chance decides which records fall there. One that cannot block its command
# loses some at each full buffer, and one for a whole CPU has its own instructions too.
core_pebs() {
	if [ "$PERFMON_CPU" != core2 ]; then
		foreign "$1" 'only works with an Intel Core'
		return
	fi
	rounds 30 | runs taskset -c 0 "$bin/$1" client-workload || return
	expect '
		/^entry/ && after(" IP") >= AT_CALL && after(" IP") <= AT_RET {
			ip = after(" IP")
			is("address is an instruction of the loop",
			   ip == AT_CALL || ip == AT_DEC || ip == AT_JNZ || ip == AT_RET, 1)
			within("EAX", after("EAX"), 0, ITERATIONS)
			apart = (eax - after("EAX") + ITERATIONS) % ITERATIONS
			# Each record in between, as in the kernel, took a period too.
			periods = n ? after("entry") - number : 1
			regular += apart >= periods * 0.8 * 100000 / INSNS &&
				   apart <= periods * (100000 / INSNS + 1)
			number = after("entry"); eax = after("EAX")
			n++
		}
		END {
			all = 30 * ROUND / 100000
			within("records in the loop", n + 0, 0.9 * all, 1.1 * all)
			within("records a period after the one before", regular + 0, 0.9 * n, n)
		}'
}

case_smpl_core_pebs() { core_pebs smpl_core_pebs; }
case_smpl_core_pebs_sys() { core_pebs smpl_core_pebs_sys; }

# Every 100,000 branches, it prints 15 of the last 16, from the oldest on. A return
# from an interrupt is among them now and then, blanked. Each of its two full buffers
# can cost the rest of a round.
case_smpl_nhm_lbr() {
	paced_rounds 20 | runs as-user "$bin/smpl_nhm_lbr" client-workload || return
	expect '
		BEGIN {
			to[AT_CALL] = AT_RET; then[AT_CALL] = AT_RET
			to[AT_RET] = AT_DEC; then[AT_RET] = AT_JNZ
			to[AT_JNZ] = AT_CALL; then[AT_JNZ] = AT_CALL
		}
		/^entry/ { n++; in_workload("address", after("IIP")); from = 0 }
		/->/ {
			pairs++
			if (!hex($1) && !hex($3)) {
				blanks++
				next
			}
			good += hex($3) == to[hex($1)] && (!from || hex($1) == then[from])
			from = hex($1)
		}
		END {
			all = 20 * ITERATIONS * BRANCHES / 100000
			within("samples", n, all * 18 / 20 - 1, all)
			is("branches", pairs, 15 * n)
			within("blanked branches", blanks + 0, 0, 5)
			is("branches of the loop, in order", good, pairs - blanks)
		}'
}
