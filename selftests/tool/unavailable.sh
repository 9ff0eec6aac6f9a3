#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The tool works around counters that firmware or an erratum has taken.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

case $PERFMON_CPU in
nehalem) taken="PMD1: PMD17: PMD18:" cause="firmware is using it" skipped=3 ;;
skylake) taken="PMD3:" cause="TSX" skipped=1 ;;
esac

check "info lists them" same "$(perfmon info | grep -o 'PMD[0-9]*:' | xargs)" "$taken"
check "and says why" contains "$(perfmon info | grep ^Unavailable)" "$cause"
check "who lists them too" same "$(as-user perfmon who | grep "$cause" | cut -d' ' -f1 | xargs)" \
	"$(echo "$taken" | tr -d :)"
check "and says that the rest are free" ends 0 "Nobody holds the other counters." perfmon who
check "check skips them, and passes the rest" ends 0 "0 failed, $skipped skipped" perfmon check

report=$(as-user perfmon stat taskset 2 subject plain 5 2>&1)
check "the default events are counted" worked "$(echo "$report" | count_of instructions:u)" 5 2
check "with cycles among them" between "$(echo "$report" | count_of cycles:u)" 1000000 1e9
check "and none is estimated or short" same "$(echo "$report" | grep -c -e '%)$' -e short)" 0

counts=$(as-user perfmon stat --csv -o - --no-multiplex -e r00c0,r00c0,r00c0,r00c0 \
	taskset 2 subject plain 5 | column 9 total | uniq)
check "the four free counters agree exactly" worked "$(echo "$counts" | sum)" 5 2
check "a fifth event is refused with the cause" refuses "$cause" \
	perfmon stat --no-multiplex -e r00c0,r00c0,r00c0,r00c0,r00c0 true
check "record takes a sample each period" same \
	"$(as-user perfmon record -o /dev/null -e r00c0,r00c0,r00c0,r00c0 -c 1000000 \
		subject plain 5 2>&1 | samples_of)" 20

if [ "$PERFMON_CPU" = nehalem ]; then
	check "an event that has no other counter is refused with the cause" \
		refuses "PMD18: $cause" perfmon stat -e ref-cycles true
	check "list leaves it out" lacks "$(perfmon list)" UNHALTED_REFERENCE_CYCLES
	check "and marks it if asked" contains "$(perfmon list --all UNHALTED_REFERENCE_CYCLES)" "PMD18, unavailable"
	check "and no other" lacks "$(perfmon list UNHALTED_CORE_CYCLES)" unavailable
fi
finish
