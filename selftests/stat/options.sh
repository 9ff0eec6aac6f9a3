#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The options that "perfmon stat" has from perf, with exact time, on two sockets of two
# cores of two threads.
# shellcheck disable=SC2016

# shellcheck source=selftests/stat/lib.sh
. ./lib.sh

mkfifo -m 666 go ctl ack

instructions() {
	counted as-user instructions "$@"
}

# waiting STEP...: start a user's job, and set pid, once all its threads are asleep.
waiting() {
	as-user sh -c 'echo $$ >pid; exec job "$@"' sh "$@" &
	sleep 0.05
	pid=$(cat pid)
}

thread_named() {
	grep -lx "$1" /proc/"$pid"/task/*/comm | cut -d/ -f5
}

# attached MILLIONS OPTION...: two threads do 2 million each, and then a new one of each does 3.
attached() {
	waiting beside second await go work 2 thread third work 3 doze 100
	millions=$1
	shift
	eval "set -- $*"
	worked "$(instructions "$@" sh -c 'echo >go; sleep 0.02; echo >go; sleep 0.05')" "$millions" && wait
}

ends_with_the_thread() {
	waiting thread second await go work 2
	as-user perfmon stat -e instructions -o report -t "$(thread_named second)" \
		sh -c 'echo >go; exec sleep 1000' &&
		grep "^Counts for thread [0-9]*:" report && worked "$(count_of instructions:u <report)" 2
}

each_of_no_inherit() {
	waiting beside second await go work 2
	as-user perfmon stat -x, -o - -i --per-thread -p "$pid" -e instructions \
		sh -c 'echo >go; sleep 0.02; echo >go; sleep 0.05' >report
	same "$(sed 's/-.*//' report | sort | xargs)" "job second" &&
		all_between "$(cut -d, -f2 report)" 2000000 2400000 2000000 2400000
}

delays() {
	# shellcheck disable=SC2046
	set -- $(counted as-user instructions,duration_time -D 50 job work 5 doze 100 work 2)
	worked "$1" 2 && between "$2" 50000000 70000000
}

controlled() {
	worked "$(instructions "$@" job work 1 ask enable work 2 ask ping work 4 ask ' DISABLE' work 8 \
		ask enable work 16 ask disable work 32)" "$millions"
}

by_descriptors() {
	millions=22 controlled -D -1 --control fd:7,8 7<>ctl 8<>ack
}

# The requests fill more than one read, and their sender has gone before the end.
many_requests() {
	{ yes ping | head -n 200; printf 'disable\r\n\0enable'; } >requests
	worked "$(instructions -D -1 --control fd:7 job doze 20 work 3 7<requests 2>errors)" 3 &&
		same "$(cat errors)" ""
}

times_out() {
	perfmon stat -x, -o report --timeout 30 -e instructions:u,duration_time job work 100000 &&
		all_between "$(grep -v '^#' report | cut -d, -f1 | xargs)" 25000000 31000000 30000000 32000000 &&
		! pidof job
}

counts_intervals() {
	perfmon stat -a -x, -o - -I 10 --interval-count 3 -e cycles >report &&
		all_between "$(cut -d, -f1 report)" 0.010 0.013 0.020 0.023 0.030 0.033
}

hooks() {
	rm -f log
	worked "$(counted instructions:u -r 2 --pre 'job work 5; echo pre >>log' --post 'echo post >>log' \
		sh -c 'echo run >>log')" 0 2 &&
		same "$(xargs <log)" "pre run post pre run post"
}

cleans_up_after_ctrl_c() {
	press_ctrl_c ready perfmon stat --post 'sleep 0.1; echo done >cleaned' sh -c 'echo ready; exec sleep 100'
	same $? 130 && same "$(cat cleaned)" 'done'
}

appends() {
	rm -f kept
	for _ in 1 2; do
		perfmon stat "$1" --append -o kept -e cycles true || return
	done
	same "$(cut -c1-5 kept | xargs -0 | tr '\n' ' ')" "$2"
}

names_its_file() {
	SLURM_PROCID=7 perfmon stat -o 'out.%h.%r.%%.%p' sh -c 'echo $PPID >parent' &&
		grep instructions "out.$(hostname).7.%.$(cat parent)" &&
		perfmon stat -o 100%.txt true && grep instructions 100%.txt
}

levels() {
	all_between "$(counted instructions,page-faults "$1" job work 3 calls 20000 kernel-faults 700)" \
		"$2" "$3" "$4" "$5"
}

# split OPTION PLACES MILLIONS: CPU 3 does 4 million, and CPU 6 does 8.
split() {
	perfmon stat -a -x, -o - "$1" -e instructions:u \
		sh -c 'taskset -c 3 job work 4; taskset -c 6 job work 8' >report
	same "$(cut -d, -f1,2 report | xargs)" "$2" &&
		same "$(awk -F, '{ print int($3 / 4000000) * 4 }' report | xargs)" "$3"
}

in_cgroups() {
	perfmon stat -a -x, -o - "$@" job work 1 join $cgroups/a/cgroup.procs work 2 faults 500 \
		join $cgroups/b/inner/cgroup.procs work 4 >report
	cut -d, -f1 report | xargs
}

check "-t counts a thread, and those that it starts" attached 5 -t '$(thread_named second)'
check "or several" attached 10 -t '$pid,$(thread_named second)'
check "and ends with them" ends_with_the_thread
check "-p has all" attached 10 -p '$pid'
check "-i leaves out a process's new threads" attached 4 -i -p '$pid'
check "and a thread's" attached 2 -i -t '$pid'
check "and a command's threads and children" worked "$(instructions -i job work 1 thread a work 2)" 1
check "and goes with --per-thread" each_of_no_inherit
check "-t needs a thread" refuses "no thread 99999" perfmon stat -t 99999 true

check "-D leaves out the start, of the time too" delays
check "and says if that was all" ends 0 "before the counting had begun" perfmon stat -D 1000 true
millions=22
check "--control turns the counting on and off" controlled -D -1 --control fifo:ctl,ack
millions=23
check "it is on at first without -D -1" controlled --control fifo:ctl,ack
check "the channel may be descriptors" by_descriptors
check "requests may come at once, and end in any way" many_requests
check "one that is unknown is answered, with a warning" ends 0 '"stop it" is ignored' \
	perfmon stat --control fifo:ctl,ack job ask 'stop it'
check "a missing FIFO" refuses "cannot open absent" perfmon stat --control fifo:absent true
check "a closed descriptor" refuses "descriptor 9 is not open" perfmon stat --control fd:9 true
check "-D -1 alone" refuses "needs --control" perfmon stat -D -1 true
check "--timeout ends the command" times_out
check "and each run of -r" ends 0 "mean of 2 runs" perfmon stat -r 2 --timeout 10 sleep 100
check "--interval-count" counts_intervals
check "--pre and --post surround each run, and are not counted" hooks
check "--post cleans up after Ctrl-C too" cleans_up_after_ctrl_c
check "a --pre that fails ends it" refuses "--pre has failed, with status 3" perfmon stat --pre 'exit 3' true

check "--append adds records, but no second header" appends --csv "type, total total  "
check "or further lines of JSON" appends --json '{"typ {"typ  '
check "--log-fd" same "$(perfmon stat --log-fd 3 -x, -e cycles echo no 3>&1 >/dev/null 2>&1 | cut -d, -f3)" cycles
check "it must be open" refuses "descriptor 9 is not open" perfmon stat --log-fd 9 true
check "-o fills in the host, the rank and the process" names_its_file
check "but no other letter" refuses "only p, h, r" perfmon stat -o %p.%q true
check "numbers have commas" ends 0 " 2,000  " perfmon stat -B -e r01c7 job flops 2000
check "unless --no-big-num" ends 0 " 2000  " perfmon stat --no-big-num -e r01c7 job flops 2000
check "-v shows the registers" ends 0 "= 0x5100c4" perfmon stat -v -e branches:u true
check "our JSON has the command's status, for a gate" ends 3 '"status": 3,' perfmon stat --json sh -c 'exit 3'
check "--csv has a separator" ends 0 "type;elapsed;" perfmon stat --csv-separator ';' true
check "and says that -x is not it" refuses "--csv-separator" perfmon stat --csv -x ';' true
check "a thread's name adds no field to -x" same \
	"$(perfmon stat -x, -o - --per-thread -e cycles job thread 'a,"b' work 9 | sed -n '1s/-.*//p')" 'a?"b'
check "and stays text in -j" ends 0 '"thread" : "a,\"b-' perfmon stat -j --per-thread job thread 'a,"b'
check "with -x, a short count is still reported" ends 0 "# perfmon: The counts are short" \
	perfmon stat -x, sh -c 'sleep 1 >/dev/null 2>&1 &'

check "--all-user" levels --all-user 3080000 3500000 0 150
check "--all-kernel" levels --all-kernel 2000000 30000000 700 750
check "which a user may not have" refuses CAP_PERFMON as-user perfmon stat --all-kernel true
check "nor may a modifier contradict them" refuses contradicts perfmon stat --all-user -e cycles:k true
check "-dd adds to -d" same "$(for d in -d -dd; do perfmon stat $d --dry-run | grep -c 'counts dTLB-loads'; done | xargs)" "0 1"
check "-ddd says what this processor lacks" ends 0 L1-dcache-prefetches perfmon stat -ddd --dry-run

die=$(cat /sys/devices/system/cpu/cpu4/topology/die_id)
check "--per-core" split --per-core "S0-D0-C0,2 S0-D0-C1,2 S1-D$die-C0,2 S1-D$die-C1,2" "0 4 0 8"
check "--per-socket" split --per-socket "S0,4 S1,4" "4 8"
check "--per-node" split --per-node "N0,8" "12"
check "our JSON has the places" ends 0 '"socket": 0, "die": 0, "core": 1, "cpus": 2, "event"' \
	perfmon stat -a --per-core --json true
check "and our CSV, in a further column" ends 0 ",S1
" perfmon stat -a --per-socket --csv true

cgroups=/tmp/cgroups
check "-G needs cgroups" refuses "mount -t cgroup2" perfmon stat -a -G a true
mkdir $cgroups && mount -t cgroup2 none $cgroups && mkdir -p $cgroups/a $cgroups/b/inner
check "one is for all events" all_between "$(in_cgroups -e instructions:u,page-faults -G a)" \
	2000000 2010000 500 510
check "several are each for one, with those below it" all_between \
	"$(in_cgroups -e instructions:u,instructions:u,instructions:u -G "/a,$cgroups/b")" \
	2000000 2010000 4000000 4100000 7000000 9000000
check "the name is a field" same "$(cut -d, -f4 report | xargs)" "/a $cgroups/b"
check "a cgroup that does not exist" refuses "cgroup c, at" perfmon stat -a -G c true
check "-G needs CPUs" refuses "-G needs -a" perfmon stat -G a true
rmdir $cgroups/a $cgroups/b/inner $cgroups/b && umount $cgroups
finish
