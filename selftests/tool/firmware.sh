#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Two sockets, where firmware takes a counter of each CPU that comes online.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

online=/sys/devices/system/cpu/cpu1/online
select_msr=$((0x187))

firmware_lets_go() {
	dd if=/dev/zero of="/dev/cpu/$1/msr" bs=8 count=1 seek=$select_msr oflag=seek_bytes
}

# late ARGUMENT...: CPU 1 comes online while perfmon runs. Prints what it says.
late() {
	echo 0 >"$online"
	perfmon "$@" sh -c "echo 1 >$online; taskset 2 subject plain 1" 2>&1
}

# arrives TEXT ARGUMENT...: perfmon then says TEXT.
arrives() {
	text=$1
	shift
	contains "$(late "$@" | tr '\n' ' ')" "$text"
}

insmod /opt/modules/msr.ko
firmware_lets_go 0 2>/dev/null
firmware_lets_go 1 2>/dev/null
check "while the counters are ours, nothing is short" \
	same "$(perfmon stat -a --csv -o - -e UNC_CLK_UNHALTED true | grep -c -e ^total -e short)" 1
check "a socket whose CPU goes offline is reported" ends 0 "short: a socket's uncore" \
	perfmon stat -a -e UNC_CLK_UNHALTED sh -c "echo 0 >$online; echo 1 >$online"
check "so is one that comes online" arrives "short: a socket's uncore" stat -a -e UNC_CLK_UNHALTED
for option in -d --json --csv -a; do
	check "stat $option reports the time on firmware's CPU" \
		arrives "The counts are short: for some of the time, firmware" stat $option
done
check "so does record" arrives "recording is short: for some of the time, firmware" \
	record -o /dev/null -e branches,branch-misses,cache-references,cache-misses
check "other measurements get no blame" lacks "$(late stat)" "other measurements"
check "events that fit on the other counters lose nothing there" same \
	"$(late stat -e instructions:u,branches:u | grep -c short)" 0

# The module last looked while CPU 1 was offline, and so offers PMD1.
check "the next run moves its events off firmware's counter" worked \
	"$(perfmon stat -e r00c0:u,r00c0:u taskset 2 subject plain 3 2>&1 | count_of r00c0:u)" 3 2
finish
