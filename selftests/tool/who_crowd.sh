#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The work of "perfmon who", and of the module for it, grows in step with the
# number of contexts.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

# work COUNT OPTION...: the instructions, in both modes, that it takes to list so
# many contexts. Each has a line of its own.
work() {
	count=$1
	shift
	hold -m "$count" perfmon stat -o counts -e instructions perfmon who "$@" >report
	count_of instructions <counts
}

# shellcheck disable=SC3045
ulimit -n 20000 && ulimit -u 20000
text=$(work 2500) json=$(work 2500 --json)
check "four times the contexts take about four times the work in JSON" \
	between "$(work 10000 --json)" "$json" $((json * 9 / 2))
check "and as text" between "$(work 10000)" "$text" $((text * 9 / 2))
check "which has a line for each" same "$(grep -c 'stopped  *instructions:u$' report)" 10000
echo "# 2,500 contexts took $text instructions, and 10,000 took $(count_of instructions <counts)"
finish
