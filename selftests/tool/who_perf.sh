#!/bin/sh
# SPDX-License-Identifier: MIT
#
# "perfmon who", and the other subcommands' refusals, name perf and the NMI
# watchdog. The watchdog is on at the start.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# says TEXT COMMAND...: it says that, on any number of lines, with N for ids.
says() {
	text=$1
	shift
	contains "$("$@" 2>&1 | tr '\n' ' ' | sed 's/[0-9][0-9]* (/N (/g')" "$text"
}

may_pause=/sys/module/perfmon/parameters/pause_watchdog
paranoid=$(sysctl -n kernel.perf_event_paranoid)
sysctl -qw kernel.perf_event_paranoid=2
one="Perf events are open in process N (hold). They may be software events"

check "the watchdog has the counters" same "$(as-user perfmon who)" \
	"The NMI watchdog has the counters. The module pauses it for a context."
check "and asking has not paused it" same "$(sysctl -n kernel.nmi_watchdog)" 1
check "JSON says so" says '"perf": true, "perf_processes": [], "watchdog": true' perfmon who -j
check "a process of perf's beside it is named" says "context. $one" hold -P perfmon who
echo N >$may_pause
check "a watchdog that may not be paused" says "pause_watchdog=N forbids" perfmon who
echo Y >$may_pause
check "one that is paused" says "The module has paused the NMI watchdog" as-user hold perfmon who
check "JSON says that too" says '"watchdog": false, "watchdog_paused": true' hold perfmon who -j
check "it comes back" soon says "The NMI watchdog has the counters" perfmon who

sysctl -qw kernel.nmi_watchdog=0
check "without it, nobody has them" same "$(perfmon who)" "Nobody holds the counters."
check "perf has them" says "perf has the counters. $one" hold -P perfmon who
# shellcheck disable=SC2016
check "its process has the right id" \
	hold -P sh -c 'perfmon who -j | grep "\[{\"pid\": $PPID, \"process\": \"hold\"}\]"'
check "several are listed, with harmless names" says "processes N (hold), N (a?b?c)." \
	hold -P hold -P -N "$(printf 'a\033b\302\233c')" perfmon who
check "a user sees their own, and how to see more" \
	says "$one, which take no counter. To see other users' processes" \
	hold -N secret -P as-user hold -P perfmon who
check "or that none is theirs" says "perf has the counters. None of your processes" \
	hold -P as-user perfmon who
for subcommand in stat record; do
	check "$subcommand names the same process when it is refused" \
		says "virtual PMU $one" as-user hold -P perfmon $subcommand -o /dev/null true
done

insmod /opt/modules/intel-uncore.ko
check "so it does when perf has the uncore" says "uncore counters $one" \
	hold -U "$(cat /sys/bus/event_source/devices/uncore/type)" \
	perfmon stat -a -e UNC_CLK_UNHALTED true
rmmod intel_uncore
sysctl -qw kernel.nmi_watchdog=1 kernel.perf_event_paranoid="$paranoid"
finish
