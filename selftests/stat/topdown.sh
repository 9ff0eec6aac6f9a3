#!/bin/sh
# SPDX-License-Identifier: MIT
#
# --topdown, with exact time.

# shellcheck source=selftests/stat/lib.sh
. ./lib.sh

[ "$PERFMON_CPU" = zen ] && width=6 || width=4

# shares STEP: retiring, bad speculation, front end and back end.
shares() {
	$user perfmon stat -x, -o - --topdown --all-user job "$1" 30 | tail -n 1 | cut -d, -f1-4 | tr , ' '
}

# topdown STEP INSTRUCTIONS LOADS BRANCHES: a turn of the step has those, and the model's
# rule shares out the slots of their cycles.
topdown() {
	# shellcheck disable=SC2046
	all_between "$(shares "$1")" $(awk -v w="$width" -v i="$2" -v l="$3" -v b="$4" 'BEGIN {
		share[1] = i; share[2] = b; share[3] = b * (w - 1); share[4] = i * (w - 1) + l * w
		for (n = 1; n <= 4; n++) {
			percent = 100 * share[n] / (w * (i + l + b))
			print percent - 0.5, percent + 0.5
		}
	}')
}

for user in as-user env; do
	check "$user: straight code" topdown work 500 0 1
	check "$user: branches" topdown branchy 10 0 1
	check "$user: loads" topdown loads 5 2 1
done
check "the text explains it" ends 0 "# Slots that waited for memory" as-user perfmon stat --topdown job work 1
check "each CPU has its shares" same "$(perfmon stat -aA --topdown --metric-only sleep 0.02 2>&1 |
	awk '/retiring/ { print $1 }' | xargs)" "CPU0 CPU1"
finish
