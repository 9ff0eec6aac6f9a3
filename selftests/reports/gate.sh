#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The gate of "perfmon diff", on two builds of a loop. The new one runs 200,000 more
# instructions than the old one's ten million.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

cd "$(as-user mktemp -d)" || exit

# gate STATUS TEXT LIMIT OLD NEW
gate() {
	ends "$1" "$2" as-user perfmon diff --fail-above "$3" "$4.json" "$5.json"
}

for run in old:old again:old new:new; do
	as-user perfmon stat --json -o "stat-${run%:*}.json" -- "loop-${run#*:}"
	PERFMON_REPORT=marks-${run%:*}.json as-user "loop-${run#*:}" loop
done

for kind in stat marks; do
	check "$kind: the same build passes at 0%" gate 0 "has passed" 0% $kind-old $kind-again
	check "$kind: 2% more fails at 1.9%" gate 1 "has failed" 1.9% $kind-old $kind-new
	check "$kind: it passes at 2%, and the change is exact" gate 0 " +200,000 " 2% $kind-old $kind-new
	check "$kind: the way back passes at 0%" gate 0 " -200,000 " 0% $kind-new $kind-old
done

as-user perfmon stat --json --per-thread -I 10 -o threads.json -- loop-new
check "threads and intervals add up to the same" gate 1 " +200,000 " 1% stat-old threads
perfmon stat --json -o root.json -- loop-old
check "root's counts are not taken for a user's" gate 125 "in other modes" 1% stat-old root
as-user perfmon stat --json -o killed.json -- sh -c 'kill -KILL $$'
check "a command that was killed does not pass" gate 125 "may miss some of the work" 1% stat-old killed
finish
