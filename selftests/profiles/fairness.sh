#!/bin/sh
# SPDX-License-Identifier: MIT
#
# Work gets its share of a profile, whoever does it and however fast its events come.
# shellcheck disable=SC2016

# shellcheck source=selftests/profiles/profile.sh
. ./profile.sh

# Each short task has 30,000 instructions, or about a sixth of an interval.
for kind in threads processes; do
	record short -e instructions:u -c 100003 profiled $kind
	check "short $kind get half, with a period" splits short spin_twin spin 46 54
	record short -e instructions:u -F 20000 profiled $kind
	check "and with a frequency" splits short spin_twin spin 44 56
done

record bursts -e branches:u profiled bursts
check "a burst after a lull gets the weight of its events" splits bursts spin spin_twin 23 27
script bursts -F ip,sym | awk '{ n[$2]++ } END { print n["spin"], n["sprint"], n["spin_twin"] }' >counts
read -r before lull after <counts
echo "# samples before, in and after the lulls: $before $lull $after"
# They take 30, 90 and 90 ms. Each of the three changes of rate costs up to 25 samples.
check "-F holds before a lull" between "$before" 110 150
check "in it" between "$lull" 285 380
check "and in the burst after it" between "$after" 340 435
check "and nothing is lost" lacks "$(cat bursts.log)" lost

for _ in $(seq 300); do
	as-user sleep 1000 &
	sleepers="$sleepers $!"
done
as-user subject plain 100000 &
sleep 0.1
record crowd -g -F 20000 -p "$sleepers $!" sleep 0.2
# shellcheck disable=SC2086
kill $sleepers $!
check "one busy process among 300 that sleep has its samples" \
	between "$(samples_of <crowd.log)" 3000 4500
check "and loses none" lacks "$(cat crowd.log)" lost
finish
