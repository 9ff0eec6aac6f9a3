#!/bin/sh
# SPDX-License-Identifier: MIT
#
# With SMT, the module refuses the events that leak between Haswell's threads.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

report=$(as-user perfmon stat -d -e instructions subject plain 200 2>&1)
check "stat -d succeeds" same $? 0
check "it says which event is missing, and why" \
	contains "$(echo "$report" | tr '\n' ' ')" "L1-dcache-loads is left out: PMC0: with SMT, an erratum"
check "it counts the five misses" same "$(echo "$report" | grep -c '[0-9] .*-load-misses:u')" 5
check "which take turns, so the instructions are within 2%" \
	between "$(echo "$report" | count_of instructions:u)" 196e6 204e6
check "JSON has the note too" contains "$(perfmon stat -d --json -o - true)" "left out"
check "to name the event is refused" refuses "smt/control" perfmon stat -e L1-dcache-loads true
check "record --mem leaves out the stores, and says why" ends 0 "only loads are sampled, because PMC" \
	as-user perfmon record --mem -o /dev/null true
check "check skips them" contains "$(perfmon check | grep '^store addresses *skipped')" erratum

echo off >/sys/devices/system/cpu/smt/control
report=$(as-user perfmon stat -d -e instructions subject plain 20 2>&1)
echo on >/sys/devices/system/cpu/smt/control
check "without SMT, -d counts it" between "$(echo "$report" | count_of L1-dcache-loads:u)" 0 1e9
check "and has no note" lacks "$report" "left out"
finish
