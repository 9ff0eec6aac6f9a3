#!/bin/sh
# SPDX-License-Identifier: MIT
#
# "perfmon check" finds what is wrong with a processor, and nothing else.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

case $PERFMON_MODEL in
pmu-counting=off)
	check "a counter that stands still fails" \
		ends 1 "FAILED   counted 0 instead of" perfmon check
	;;
pmu-interrupt=off)
	check "a silent overflow fails" ends 1 "raised no interrupt" perfmon check
	[ "$PERFMON_CPU" != zen ] || check "and so does each test of IBS and of the branch stack" \
		same "$(as-user perfmon check | grep -cE '^(IBS [a-z]*|last branches) +FAILED')" 4
	;;
pmu-lbr=off,pmu-ibs=off)
	check "units that are hidden are skipped" ends 0 "0 failed, 3 skipped" perfmon check
	for unit in "IBS ops:ibs_op_control:--precise" "IBS fetches:ibs_fetch_control:-eibs_fetch//" \
		"last branches:lbr_select:-b"; do
		reason=$(cat "/sys/kernel/perfmon/unavailable_roles/$(echo "$unit" | cut -d: -f2)")
		check "check has the reason for ${unit%%:*}" \
			contains "$(perfmon check | grep "^${unit%%:*}")" "skipped  ${reason:-?}"
		check "and so has info" ends 0 "${unit%%:*}: ${reason:-?}" perfmon info
		check "and record" refuses "${reason:-?}" perfmon record "${unit##*:}" true
	done
	check ":P is then an ordinary event" ends 0 "wrote 10 samples" \
		perfmon record -o /dev/null -e instructions:uP,cycles/period=1G/uP -c 500000 subject plain 5
	;;
pmu-lbr=off,pmu-pebs=off)
	check "units that are hidden are skipped" ends 0 "0 failed, 3 skipped" perfmon check
	check "with the module's reason" contains "$(perfmon check | grep '^precise sampling')" \
		"skipped  $(cat /sys/kernel/perfmon/unavailable_roles/pebs_enable)"
	check "info leaves them out" same "$(perfmon info | sed -n 's/^Units *//p')" \
		"offcore response, uncore"
	check "record says that they are not there" \
		refuses "not available" perfmon record --precise true
	;;
pmu-pebs-format=15,pmu-lbr-format=62)
	check "units of an unknown format are skipped, and the rest works" \
		ends 0 "0 failed, 6 skipped" perfmon check
	for role in pebs_enable:--precise lbr_select:-b; do
		reason=$(cat "/sys/kernel/perfmon/unavailable_roles/${role%:*}")
		check "check has the reason for ${role%:*}" ends 0 "skipped  ${reason:-?}" perfmon check
		check "and so has record" refuses "${reason:-?}" perfmon record "${role#*:}" true
	done
	;;
pmu-hybrid=on)
	check "two kinds of core are no failure" ends 0 "0 failed, 0 skipped" perfmon check
	check "a kind with no CPU for us is skipped" contains \
		"$(echo 0 >/sys/devices/system/cpu/cpu1/online && perfmon check)" \
		"skipped  no CPU of cpu_atom"
	echo 1 >/sys/devices/system/cpu/cpu1/online
	;;
*)
	check "what silicon does is no failure" ends 0 "0 failed, 0 skipped" perfmon check
	;;
esac
finish
