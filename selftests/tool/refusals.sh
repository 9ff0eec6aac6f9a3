#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Each failure says what to do. This changes the machine's settings.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# with SETTING VALUE COMMAND...
with() {
	before=$(sysctl -n "$1")
	sysctl -qw "$1=$2"
	(shift 2 && "$@")
	set -- "$1" $?
	sysctl -qw "$1=$before"
	return "$2"
}

check "an unknown event" refuses "did you mean cycles" perfmon stat -e cylces true
check "events that need the same counter" refuses "need the same counter, PMD18" \
	perfmon stat -e '{UNHALTED_REFERENCE_CYCLES:u,UNHALTED_REFERENCE_CYCLES:k}' true
check "too many without multiplexing" refuses "can use only PMD0 and PMD1" \
	perfmon stat --no-multiplex -e l1d:repl,l1d:m_repl,l1d:m_evict true
check "an event in stat that needs PEBS" refuses "perfmon record" perfmon stat -e mem-loads true
check "but not one that is only asked to be precise" worked \
	"$(perfmon stat -e instructions:up subject plain 5 2>&1 | count_of instructions:up)" 5
check "an uncore event in a thread" refuses "use -a" perfmon stat -e UNC_CLK_UNHALTED true
check "no target" refuses "name a command" perfmon stat
check "two kinds of target" refuses "does not go with" perfmon stat -a -p 1
check "no such process" refuses "no process 999999" perfmon stat -p 999999
check "no such CPU" refuses "choose from 0-1" perfmon stat -C 5 true
check "a bad number" refuses 'not "1s"' perfmon stat -I 1s true
check "-c with -F" refuses "one of -c and -F" perfmon record -c 1000 -F 10 true
check "no such program" ends 127 "cannot run nothing" perfmon stat nothing
check "not a program" ends 126 "Permission denied" perfmon stat /etc/passwd
check "a command in quotes" ends 127 "sh -c" perfmon stat "ls -l"
check "an unwritable file" refuses "cannot write /nowhere/x" perfmon stat -o /nowhere/x true
check "an unwritable recording" refuses "with -o" as-user perfmon record -o /x true
check "a full disk" refuses "No space" perfmon stat -o /dev/full true

check "outside the group" refuses 'group "perfmon"' nsenter -F -S 1001 -G 1001 perfmon stat true
check "kernel mode" refuses CAP_PERFMON as-user perfmon stat -e cycles:k true
check "the one event of several that needs it is named" refuses "cannot count branches:k: PMC" \
	as-user perfmon stat -e branch-misses:u,branches:k,cache-misses:u true
check "both threads of a core" refuses "cycles:t:u: PMC16: AnyThread needs" \
	as-user perfmon stat -e cycles:t true
check "all CPUs" refuses "Run as root" as-user perfmon stat -a true
check "another's process" refuses "another user" as-user perfmon stat -p 1 true

as-user sleep 1000 &
sleeper=$!
until [ "$(cat /proc/$sleeper/comm)" = sleep ]; do :; done
yama=kernel.yama.ptrace_scope
for subcommand in stat record; do
	check "Yama, in $subcommand" with $yama 1 refuses "$yama=0" \
		as-user perfmon $subcommand -o /dev/null -p $sleeper true
done
check "Yama does not hinder counting a command" with $yama 2 as-user perfmon stat true
check "nor recording one" with $yama 2 as-user perfmon record -o /dev/null true
check "a process that is measured already is not refused" \
	perfmon stat -p $sleeper perfmon stat -p $sleeper true
# shellcheck disable=SC2046
check "but one user's seventeenth measurement of it is" refuses "16" \
	$(yes "perfmon stat -o /dev/null -e cycles -p $sleeper" | head -n 17) true
kill $sleeper

may_pause=/sys/module/perfmon/parameters/pause_watchdog
echo N >$may_pause
sysctl -qw kernel.nmi_watchdog=1
check "an NMI watchdog that may not be paused" refuses pause_watchdog=Y perfmon stat true
check "check says so too" ends 1 nmi_watchdog=0 perfmon check
check "and so does info" ends 0 "on, and in the way: pause_watchdog=N" perfmon info
echo Y >$may_pause
check "info says that it will be paused" ends 0 "on; the module pauses it" perfmon info
check "and then, that it may have been" ends 0 "off, or paused by the module" \
	as-user perfmon stat perfmon info
check "it comes back" soon grep -q 1 /proc/sys/kernel/nmi_watchdog
sysctl -qw kernel.nmi_watchdog=0

check "check skips what needs the capability" \
	ends 0 "0 failed, 3 skipped" as-user perfmon check

rmmod perfmon
for subcommand in "stat true" "record true" info who; do
	# shellcheck disable=SC2086
	check "no module, in $subcommand" refuses "modprobe perfmon" perfmon $subcommand
done
load-perfmon
finish
