#!/bin/sh
# SPDX-License-Identifier: MIT
#
# On version 6, perf can take the counters, and users may not execute RDPMC.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

check "check passes without RDPMC" ends 0 "0 failed, 2 skipped" as-user perfmon check

report=$(as-user perfmon stat -e instructions subject plain 5 2>&1)
check "alone, the count is exact" worked "$(echo "$report" | count_of instructions:u)" 5
check "and has no note" lacks "$report" short

# perf's event is for the big cores only, and CPU 0 is one of those.
for format in --no-multiplex --json --csv; do
	check "beside perf, stat $format marks it" contains \
		"$(taskset 1 perfmon stat $format -e instructions:u perf_count subject plain 5 2>&1 |
			tr '\n' ' ')" \
		"The counts are short: for some of the time, firmware or perf"
done
check "and --no-multiplex fails" refuses "--no-multiplex failed: for some of the time, firmware or perf" \
	taskset 1 perfmon stat --no-multiplex -e instructions:u perf_count subject plain 5
finish
