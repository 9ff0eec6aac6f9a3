#!/bin/sh
# SPDX-License-Identifier: MIT
#
# A thread that bounces between a big core and a small one, measured by an ordinary user.
# Of its 20 million instructions, half are on each. One in ten is a conditional branch on the
# big core, and one in five on the small one, where two in five are loads.

# shellcheck source=selftests/stat/rule.sh
. ./rule.sh
# shellcheck source=selftests/stat/lib.sh
. ./lib.sh

# The run without work has the same start and end, and the same 100 moves. Random
# addresses would change the start by a few instructions.
randomize=/proc/sys/kernel/randomize_va_space
before=$(cat $randomize)
echo 0 >$randomize
events=instructions,br_inst_retired.cond
as-user perfmon stat --csv -o idle -e $events job bounce 00
as-user perfmon stat --csv -o busy -e $events,cpu-migrations --topdown job bounce 20
echo "$before" >$randomize

# gain EVENT
gain() {
	awk -F, -v event="$1:u" '$8 == event { n = $9 - n } END { print n }' idle busy
}

shares=$(values "$level_1" <busy)
echo "# $(gain instructions) instructions, $(gain br_inst_retired.cond) conditional branches; shares $shares"
check "it has moved" between "$(awk -F, '$8 == "cpu-migrations" { print $9 }' busy)" 99 101
check "the kinds have different codes for conditional branches" same \
	"$(perfmon stat --dry-run -e br_inst_retired.cond | awk '$3 == "=" { print $4 }' | sort -u | wc -l)" 2
check "its instructions are exact" same "$(gain instructions)" 20000000
check "and so are its conditional branches" same "$(gain br_inst_retired.cond)" 3000000
check "its top-down shares add up to 1" add_up_to 100 "$shares"
# shellcheck disable=SC2046
check "and are those of the two loops, weighted by their slots" all_between "$shares" \
	$(ruled_shares 0.4 "$width" 10 0 1 "$small_width" 10 4 2)
finish
