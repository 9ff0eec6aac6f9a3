#!/bin/sh
# SPDX-License-Identifier: MIT
#
# usage: checks.sh TIMES
#
# "perfmon check" passes every one of its tests, TIMES times running. KVM hides both
# units of IBS, and the branch stack, so it skips those.

# shellcheck source=selftests/tap.sh
. ./tap.sh

passes() {
	report=$(perfmon check) && contains "$report" "16 passed, 0 failed, 3 skipped" && return
	echo "$report"
	return 1
}

for run in $(seq "$1"); do
	check "run $run" passes
done
finish
