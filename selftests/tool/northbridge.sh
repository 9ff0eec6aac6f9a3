#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Two nodes of two cores, whose northbridge events are counted once in each.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

event=DRAM_ACCESSES_PAGE:HIT

# The work is on the second core of the first node.
on_node() {
	perfmon stat --csv -o - "$@" -e "instructions:u,$event" taskset 2 subject plain 20
}

report=$(on_node -a -A)
check "stat -a counts it on one CPU of each node" \
	same "$(echo "$report" | grep -F "$event" | column 4 total | xargs)" "0 2"
check "and the core's events on every CPU" \
	same "$(echo "$report" | grep instructions | column 4 total | xargs)" "0 1 2 3"
check "the core's count is exact" \
	worked "$(echo "$report" | grep instructions | column 9 total | sum)" 20 3

once=$(on_node -C 1 | grep -F "$event" | column 9 total)
check "one CPU sees the event" between "$once" 1000 1e9
check "the total is the node's, once" \
	between "$(on_node -a | grep -F "$event" | column 9 total)" "$((once * 9 / 10))" "$((once * 13 / 10))"
check "a command is told to use -a" refuses "use -a" perfmon stat -e $event true
check "list marks it" contains "$(perfmon list $event)" ", northbridge]"
finish
