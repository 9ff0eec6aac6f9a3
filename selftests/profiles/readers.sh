#!/bin/sh
# SPDX-License-Identifier: MIT
#
# The file has what its readers need, and can be a stream.
# shellcheck disable=SC2016

# shellcheck source=selftests/profiles/profile.sh
. ./profile.sh

report() {
	report_name=$1
	shift
	$who perf report -i "$report_name.data" --stdio "$@" 2>&1
}

exactly long sh -c 'subject plain 100 & subject plain 100; wait; subject split 100'
check "a long run has many rounds" between \
	"$(report long --stats | awk '$1 == "FINISHED_ROUND" { print $3 }')" 10 100
check "and none of its records comes too late for its round" lacks "$(report long)" "out of order"
check "--time 10%/1 has the start" same "$(script long --time 10%/1 -F ip,sym | grep -c spin)" 0
check "and 10%/10 the end" between "$(script long --time 10%/10 -F ip,sym | grep -c spin)" 1000 1600
check "-F tod has the time of day" contains "$(script long -F tod | tail -n 1)" "$(date '+%Y-%m-%d %H:')"
report long --header-only -I >header
check "the header has the sockets and cores" grep "CPU 1: Core ID 1, Die ID 0, Socket ID 0" header
check "and the nodes" grep "node0 cpu list : 0-1" header

# While the tool is stopped, nothing empties the rings.
exactly lost -m 4K sh -c 'kill -STOP $PPID; subject plain 20; kill -CONT $PPID'
lost=$(sed -n 's/,//g; s/^perfmon: \([0-9]*\) samples were lost.*/\1/p' lost.log)
check "samples are lost" between "$lost" 850 1050
check "perf has the same total" contains "$(report lost)" "Total Lost Samples: $lost
"
check "they do not take the mappings with them" has lost dso '.*unknown.*' 0 0

# The command's own output must not end up in the stream.
$who perfmon record -o - -e '{instructions,branches}:u' -c 20011 sh -c 'echo hello; subject split 10' \
	2>stream.log | $who tee stream.data | $who perf report -i - --stdio --sort sym >piped 2>&1
check "-o - streams into perf" between "$(awk '/ spin$/ { print $1 + 0; exit }' piped)" 60 72
check "the command writes to stderr" grep -x hello stream.log
check "the stream can be saved" same "$(script stream -F tid | wc -l)" "$(samples_of <stream.log)"
check "it has the features" contains "$(script stream -F tod | tail -n 1)" "$(date '+%Y-%m-%d %H:')"
mkfifo -m 666 fifo.data
$who cat fifo.data | $who dd of=copy.data 2>/dev/null &
exactly fifo subject plain 10
wait
check "a named pipe is a stream too" has copy sym sprint 90 100

{
	perfmon record -o - -c 1009 sh -c 'subject plain 20; touch done' 2>gone.log
	echo $? >status
} | head -c 100 >/dev/null
check "when the reader has gone, that is an error" same "$(cat status)" 125
check "which is named" grep "Broken pipe" gone.log
check "and the command runs to its end" test -e 'done'
check "a stream does not share a pipe with messages" refuses "other output" perfmon record -o - true

name=$(yes a | head -n 1024 | tr -d '\n')
record named -e "cpu/instructions,name=$name/u" -c 100003 subject plain 1
check "the longest name of an event is read back" same "$($who perf evlist -i named.data)" "$name"
check "a longer one is refused" refuses "at most 1024 bytes" \
	perfmon record -e "cpu/instructions,name=${name}a/u" true
finish
