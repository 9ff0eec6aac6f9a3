# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# For the tests that write reports of their own, in a directory of their own. Sourced.

# shellcheck source=selftests/tap.sh
. ../tap.sh
# shellcheck source=selftests/tool/tool.sh
. ../tool/tool.sh

# shellcheck disable=SC2034
release=$PWD/release
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT
cd "$tmp" || exit

# join WORD...: print them with commas between.
join() {
	local IFS=,

	echo "$*"
}

# count EVENT COUNT [FIELDS]: print an element of "counts".
count() {
	local share=', "share": 1.0'

	[[ ${3-} != *'"share"'* ]] || share=
	echo "{\"event\": \"$1\", \"count\": $2$share${3:+, $3}}"
}

# total COUNT...: print a report of stat. $target, $pmu, $note, $runs, $elapsed and
# $more change it.
total() {
	echo "{\"type\": \"total\", \"target\": \"${target:-a.out}\", \"pmu\": \"${pmu:-P}\"," \
		"\"notes\": [${note:+\"$note\"}], \"runs\": ${runs:-1}, \"elapsed\": ${elapsed:-1.0}," \
		"\"counts\": [$(join "$@")]${more:+, $more}}"
}

# region NAME CALLS COUNT...: print an element of "regions". $short is its short passes.
region() {
	echo "{\"name\": \"$1\", \"calls\": $2, \"passes\": $2, \"short_passes\": ${short:-0}," \
		"\"time\": {\"total\": 1.0}, \"counts\": [$(join "${@:3}")]}"
}

# marks REGION...: print a report of marks. $rank and $note change it.
marks() {
	echo "{\"type\": \"marks\", \"version\": 1, \"program\": \"a.out\", \"host\": \"node\"," \
		"\"pid\": $BASHPID, \"rank\": ${rank:-0}, \"started\": \"\", \"pmu\": \"P\"," \
		"\"notes\": [${note:+\"$note\"}], \"regions\": [$(join "$@")]}"
}
