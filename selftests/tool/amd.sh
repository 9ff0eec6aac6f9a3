#!/bin/sh
# SPDX-License-Identifier: MIT
#
# What check, info, list, stat and who make of AMD's units, for an ordinary user.
# selftests/profiles/amd has the recordings.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/tool/tool.sh
. ./tool.sh

case $PERFMON_CPU in
zen) units="last branches (16 entries), IBS ops, IBS fetches" tests=4 ;;
k10) units="IBS ops, IBS fetches" tests=3 ;;
esac

report=$(as-user perfmon check)
check "check passes" same $? 0
echo "$report" | grep -E '^(IBS|last branches)|FAILED' | sed 's/^/# /'
check "and tests each unit" same "$(echo "$report" | grep -cE '^(IBS [a-z]*|last branches) +ok ')" "$tests"
check "but none of Intel's" same "$(echo "$report" | grep -cE '^(precise|exact|load lat|store add|call stack)')" 0

info=$(as-user perfmon info)
check "info shows the units" same "$(echo "$info" | sed -n 's/^Units *//p')" "$units"
check "and their registers" same "$(echo "$info" | awk '$1 ~ /^PM[CD][679]$/ { print $NF }' | xargs)" \
	"ibs_fetch_control ibs_op_control ibs_fetch_counter ibs_fetch_data ibs_op_counter"

list=$(as-user perfmon list)
check "list has the events of IBS" same "$(echo "$list" | grep -oE '^(mem-|ibs_[a-z]*/)[^ ]*' | xargs)" \
	"mem-loads mem-stores mem-ldst ibs_op// ibs_fetch//"
check "and says that cycles can be precise" grep -E '\[r0076, precise\]' <<EOF
$list
EOF
check "none of them speaks of PEBS" lacks "$report$info$list" PEBS

counts=$(as-user perfmon stat -e cycles:p,cycles:pp,cycles subject plain 2 2>&1)
check "stat counts cycles:p exactly as it does cycles" same \
	"$(echo "$counts" | count_of cycles:p:u) $(echo "$counts" | count_of cycles:pp:u)" \
	"$(echo "$counts" | count_of cycles:u) $(echo "$counts" | count_of cycles:u)"
check "which is a count" between "$(echo "$counts" | count_of cycles:u)" 2000000 1e9
for event in mem-loads ibs_op// ibs_fetch//; do
	check "it refuses $event" refuses "needs IBS, and so can only be sampled" \
		as-user perfmon stat -e $event true
done
check "nor can such an event follow another" refuses "put it first" \
	as-user perfmon record -o /dev/null -e '{cycles,mem-loads}:S' true

# seen OPTION...: what "who" says of such a recording of itself.
seen() {
	as-user perfmon record -o /dev/null "$@" perfmon who 2>/dev/null |
		sed -n '2s/.*sharing, //p' | tr -s ' '
}

check "who names a precise event" same "$(seen -e cycles:pp)" "sampling cycles:p:u"
check "and --mem" same "$(seen --ldlat 30)" "sampling mem-ldst:ldlat=30:u"
check "and both units beside a counter" same "$(seen -e branches,ibs_fetch//,ibs_op/cnt_ctl=1/)" \
	"sampling ibs_op/cnt_ctl=1/u,ibs_fetch//u,branches:u"
[ "$PERFMON_CPU" != zen ] ||
	check "and the branch stack" same "$(seen -b)" "sampling, branch stack cycles:u"
finish
