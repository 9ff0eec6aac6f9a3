#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Each subcommand works on this processor.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

case $PERFMON_CPU in
p6 | pentium-m) counters=2 units=0 ;;
k8) counters=4 units=0 ;;
core2) counters=5 units=0 ;;
zen) counters=6 units=0 ;;
skylake) counters=7 units=0 ;;
nehalem | westmere) counters=7 units=5 ;;
esac

# Its access check, nine for the core, and one for each counter and unit.
check "check passes everything" \
	ends 0 "$((10 + counters + units)) passed, 0 failed, 0 skipped" perfmon check
check "info shows the registers" ends 0 "PMC1 " perfmon info

report=$(perfmon stat -- subject family 2 2>&1)
check "the default events do not take turns" same "$(echo "$report" | grep -c '%)$')" 0
check "they give instructions per cycle" contains "$report" "instructions per cycle"

report=$(as-user perfmon stat -e instructions,branches -- subject family 2 2>&1)
check "stat follows threads and children" worked "$(echo "$report" | count_of instructions:u)" 8
check "and counts their branches" between "$(echo "$report" | count_of branches:u)" 16000 100000

events=$(yes instructions:u | head -n $((counters + 1)) | xargs | tr ' ' ,)
check "more events than counters are estimated" between \
	"$(perfmon stat -e "$events" subject plain 60 2>&1 | count_of instructions:u)" \
	54000000 66000000
check "record takes a sample each period" same \
	"$(perfmon record -o /dev/null -e instructions:u -c 500000 subject plain 10 2>&1 |
		samples_of)" 20
finish
